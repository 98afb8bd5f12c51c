# What the tests of file formats share.
bt_include_root(root)
add_library(bt_format_test_support STATIC Files.cpp RandomEvents.cpp)
target_include_directories(bt_format_test_support PUBLIC "${root}")
target_link_libraries(bt_format_test_support PUBLIC bt_data)
target_compile_options(bt_format_test_support PRIVATE -O0)
