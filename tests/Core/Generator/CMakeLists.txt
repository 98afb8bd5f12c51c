bt_add_test(generator bt_generator)
# The tests loop over millions of events.
target_compile_options(test_generator PRIVATE -O1)
