bt_add_test(shower bt_drell_yan bt_generator bt_hard_process bt_selfcheck bt_shower)
# The tests loop over millions of events.
target_compile_options(test_shower PRIVATE -O1)
