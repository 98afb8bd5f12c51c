bt_add_library(remnant PUBLIC bt_data bt_hadronisation bt_pdf)
bt_add_kernels(bt_remnant remnant)
