bt_add_test(lep bt_lep)
