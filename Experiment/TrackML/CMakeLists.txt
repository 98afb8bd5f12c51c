bt_add_library(trackml PUBLIC bt_tracking)
