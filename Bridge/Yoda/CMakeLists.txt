bt_add_library(yoda PUBLIC bt_analysis)
