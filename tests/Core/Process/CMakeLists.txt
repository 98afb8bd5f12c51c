bt_add_test(process bt_process)
