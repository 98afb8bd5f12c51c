# What the tests of several packages share.
bt_include_root(root)
add_library(bt_core_test_support INTERFACE)
target_include_directories(bt_core_test_support INTERFACE "${root}")
