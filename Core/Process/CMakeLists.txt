bt_add_library(process PUBLIC bt_base PRIVATE bt_species)
