bt_add_test(data bt_data)
