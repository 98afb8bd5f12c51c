bt_add_test(cms bt_cms)
