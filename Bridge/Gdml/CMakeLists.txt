bt_add_library(gdml PUBLIC bt_geometry PRIVATE EXPAT::EXPAT bt_text_stream)
