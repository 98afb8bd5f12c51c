bt_add_library(species PUBLIC bt_compute)
