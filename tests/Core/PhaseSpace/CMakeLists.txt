bt_add_test(phase_space bt_data bt_phase_space)
# The independent integration loops over a million points.
target_compile_options(test_phase_space PRIVATE -O1)
