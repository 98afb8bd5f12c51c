bt_add_library(tracking PUBLIC bt_data bt_field)
bt_add_kernels(bt_tracking tracking)
