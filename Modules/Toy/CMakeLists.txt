bunchtrain_add_plugin(toy LINK bt_toy)
