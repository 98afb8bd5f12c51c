bt_add_test(tracking bt_toy bt_cms bt_simulation bt_analysis)
