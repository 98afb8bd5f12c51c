bt_add_test(simulation bt_cms bt_simulation bt_toy)
