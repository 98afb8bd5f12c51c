bt_add_library(transport PUBLIC bt_data bt_field bt_geometry PRIVATE bt_em_physics)
bt_add_kernels(bt_transport transport)
