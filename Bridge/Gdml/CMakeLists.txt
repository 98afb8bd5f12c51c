bt_add_library(gdml PUBLIC bt_geometry PRIVATE EXPAT::EXPAT ZLIB::ZLIB)
