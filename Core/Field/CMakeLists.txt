bt_add_library(field PUBLIC bt_compute)
