bunchtrain_add_plugin(lhc_analysis LINK bt_lhc bt_yoda)
