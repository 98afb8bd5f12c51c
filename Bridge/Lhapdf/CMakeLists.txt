bt_add_library(lhapdf PUBLIC bt_pdf)
