bt_add_library(geometry PUBLIC bt_compute bt_material)
bt_add_kernels(bt_geometry geometry)
