bt_add_library(generator PUBLIC bt_data bt_qcd bt_species)
bt_add_kernels(bt_generator generator)
