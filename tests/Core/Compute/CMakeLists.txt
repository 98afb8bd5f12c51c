bt_add_test(compute bt_compute Threads::Threads)
bt_add_kernels(test_compute compute_test)
