bt_add_library(pdf_json PUBLIC bt_framework bt_lhapdf)
