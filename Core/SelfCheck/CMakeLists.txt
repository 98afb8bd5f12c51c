bt_add_library(selfcheck PUBLIC bt_data PRIVATE bt_simulation bt_tracking bt_generator bt_shower bt_decay bt_lep)
