bt_add_test(base bt_base)
