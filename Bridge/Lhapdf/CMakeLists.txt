bt_add_library(lhapdf PUBLIC bt_pdf PRIVATE bt_text_stream)
