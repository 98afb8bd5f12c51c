bunchtrain_add_plugin(cms LINK bt_cms)
