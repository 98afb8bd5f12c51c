bt_add_library(em_physics PUBLIC bt_compute bt_material)
