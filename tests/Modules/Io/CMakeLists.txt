bt_add_test(io_modules bt_framework bt_hdf5 bt_mkfit bt_format_test_support)
add_dependencies(test_io_modules bt_plugins)
target_compile_definitions(test_io_modules PRIVATE BT_CONFIGS_DIR="${PROJECT_SOURCE_DIR}/configs")
