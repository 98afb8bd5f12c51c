bt_add_test(hard_process bt_amplitude bt_hard_process bt_selfcheck bt_species)
# The tests loop over many events.
target_compile_options(test_hard_process PRIVATE -O1)
