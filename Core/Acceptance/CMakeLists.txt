bt_add_library(acceptance PUBLIC bt_data bt_field PRIVATE bt_simulation)
bt_add_kernels(bt_acceptance acceptance)
