bt_add_test(yoda bt_yoda)
