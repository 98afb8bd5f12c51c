bt_add_library(analysis PUBLIC bt_tracking PRIVATE bt_simulation)
bt_add_kernels(bt_analysis analysis)
