bt_add_library(amplitude PUBLIC bt_compute bt_process)
bt_add_kernels(bt_amplitude amplitude)
