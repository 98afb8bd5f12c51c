bt_add_test(analysis bt_analysis bt_mkfit)
target_compile_definitions(test_analysis PRIVATE BT_PYTHON="${PROJECT_SOURCE_DIR}/.venv/bin/python")
