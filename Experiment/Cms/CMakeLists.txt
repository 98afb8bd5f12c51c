bt_add_library(cms PUBLIC bt_tracking)
