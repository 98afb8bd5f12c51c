bt_add_test(selfcheck bt_selfcheck)
