bt_add_library(csv PUBLIC bt_data PRIVATE bt_text_stream)
