bt_add_library(lhc PUBLIC bt_analysis bt_event_shapes bt_species)
bt_add_kernels(bt_lhc lhc)
