bt_add_test(geometry bt_geometry)
