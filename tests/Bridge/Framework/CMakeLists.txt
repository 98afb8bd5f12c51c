bt_add_test(framework bt_framework TBB::tbb)
add_library(test_old_plugin MODULE OldPlugin.cc)
set_target_properties(test_old_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
add_dependencies(test_framework test_old_plugin)
set_source_files_properties(ConfigurationTest.cpp PROPERTIES
                            COMPILE_DEFINITIONS BT_OLD_PLUGIN="$<TARGET_FILE:test_old_plugin>")
