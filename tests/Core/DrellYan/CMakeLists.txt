bt_add_test(drell_yan bt_amplitude bt_drell_yan bt_hard_process bt_selfcheck bt_shower)
# The tests loop over many events.
target_compile_options(test_drell_yan PRIVATE -O1)
