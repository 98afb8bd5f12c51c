bt_add_library(drell_yan PUBLIC bt_data bt_pdf bt_process PRIVATE bt_qcd bt_species)
bt_add_kernels(bt_drell_yan drell_yan)
