bt_add_library(csv PUBLIC bt_data bt_text_stream)
