bt_add_library(text_stream PUBLIC bt_base PRIVATE ZLIB::ZLIB)
