bt_add_library(csv PUBLIC bt_data PRIVATE ZLIB::ZLIB)
