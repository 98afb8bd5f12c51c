bt_add_library(shower PUBLIC bt_data bt_pdf bt_qcd bt_species)
bt_add_kernels(bt_shower shower)
