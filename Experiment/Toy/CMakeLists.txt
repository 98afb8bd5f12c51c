bt_add_library(toy PUBLIC bt_tracking)
