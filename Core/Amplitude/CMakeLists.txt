bt_add_library(amplitude PUBLIC bt_compute bt_process PRIVATE bt_species)
bt_add_kernels(bt_amplitude amplitude)
