bt_add_library(material PUBLIC bt_base PRIVATE bt_compute)
