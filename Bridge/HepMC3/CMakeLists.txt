bt_add_library(hepmc3 PUBLIC bt_data PRIVATE bt_species bt_text_stream)
