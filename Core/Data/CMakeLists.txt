bt_add_library(data PUBLIC bt_compute)
