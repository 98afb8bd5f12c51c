bt_add_test(amplitude bt_amplitude)
