bt_add_test(shower bt_shower bt_generator)
# The tests loop over millions of events.
target_compile_options(test_shower PRIVATE -O1)
