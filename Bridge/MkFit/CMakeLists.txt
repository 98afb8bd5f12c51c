bt_add_library(mkfit PUBLIC bt_data)
