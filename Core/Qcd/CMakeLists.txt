bt_add_library(qcd PUBLIC bt_compute)
