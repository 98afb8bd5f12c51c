bt_add_library(hepmc3 PUBLIC bt_data bt_text_stream PRIVATE bt_species)
