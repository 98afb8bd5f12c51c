bt_add_test(compute bt_compute Threads::Threads bt_core_test_support)
bt_add_kernels(test_compute compute_test)
