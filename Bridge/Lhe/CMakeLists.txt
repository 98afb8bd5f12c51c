bt_add_library(lhe PUBLIC bt_data PRIVATE bt_species bt_text_stream)
