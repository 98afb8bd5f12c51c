bt_add_library(pdf PUBLIC bt_compute)
bt_add_kernels(bt_pdf pdf)
