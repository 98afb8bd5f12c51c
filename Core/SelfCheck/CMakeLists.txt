bt_add_library(selfcheck PUBLIC bt_data)
