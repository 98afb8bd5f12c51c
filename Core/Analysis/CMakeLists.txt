bt_add_library(analysis PUBLIC bt_tracking PRIVATE bt_simulation)
