bt_add_test(csv bt_csv bt_format_test_support)
