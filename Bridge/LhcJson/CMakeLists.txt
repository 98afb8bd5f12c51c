bt_add_library(lhc_json PUBLIC bt_framework bt_lhc)
