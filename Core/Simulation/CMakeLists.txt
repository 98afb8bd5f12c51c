bt_add_library(simulation PUBLIC bt_tracking bt_species)
bt_add_kernels(bt_simulation simulation)
