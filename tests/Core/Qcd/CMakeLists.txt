bt_add_test(qcd bt_qcd)
