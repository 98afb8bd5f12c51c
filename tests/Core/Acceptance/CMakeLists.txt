bt_add_test(acceptance bt_acceptance)
