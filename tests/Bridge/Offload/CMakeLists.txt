bt_add_test(offload bt_offload Threads::Threads)
