bt_add_library(decay PUBLIC bt_hadronisation)
bt_add_kernels(bt_decay decay)
