bt_add_library(model_json PUBLIC bt_framework bt_process)
