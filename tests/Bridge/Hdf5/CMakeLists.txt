bt_add_test(hdf5 bt_hdf5 bt_format_test_support HDF5::HDF5 Threads::Threads)
