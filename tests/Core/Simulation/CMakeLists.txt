bt_add_test(simulation bt_simulation bt_toy)
