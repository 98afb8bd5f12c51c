bt_add_library(trackml_files PUBLIC bt_data bt_tracking PRIVATE bt_csv)
