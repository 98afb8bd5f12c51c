bt_add_library(hepmc3 PUBLIC bt_data PRIVATE bt_species ZLIB::ZLIB)
