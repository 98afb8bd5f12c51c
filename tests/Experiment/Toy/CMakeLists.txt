bt_add_test(toy bt_toy)
