bt_add_library(lep_json PUBLIC bt_lep PRIVATE bt_framework)
