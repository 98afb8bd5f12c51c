bt_add_test(offload bt_offload Threads::Threads)
target_compile_definitions(test_offload PRIVATE BT_SAMPLES="${PROJECT_SOURCE_DIR}/tests/samples")
