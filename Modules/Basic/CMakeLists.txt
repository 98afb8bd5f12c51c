bunchtrain_add_plugin(basic SOURCES Plugin.cpp)
