bt_add_test(gdml bt_gdml bt_format_test_support ZLIB::ZLIB)
target_compile_definitions(test_gdml PRIVATE EVERY_FEATURE="${CMAKE_CURRENT_SOURCE_DIR}/every_feature.gdml")
