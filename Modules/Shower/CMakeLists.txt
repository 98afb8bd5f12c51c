bunchtrain_add_plugin(shower LINK bt_shower)
