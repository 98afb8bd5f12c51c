bt_add_test(mkfit bt_mkfit bt_format_test_support Threads::Threads)
