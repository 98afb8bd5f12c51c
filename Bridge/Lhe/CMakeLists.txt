bt_add_library(lhe PUBLIC bt_data bt_text_stream PRIVATE bt_species)
