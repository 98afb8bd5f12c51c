bt_add_test(lhc bt_lhc)
