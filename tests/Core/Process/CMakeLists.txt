bt_add_test(process bt_amplitude bt_process)
