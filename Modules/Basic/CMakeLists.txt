bunchtrain_add_plugin(basic SOURCES Plugin.cpp LINK bt_analysis)
