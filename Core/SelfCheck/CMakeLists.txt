bt_add_library(selfcheck PUBLIC bt_data PRIVATE bt_simulation bt_tracking)
