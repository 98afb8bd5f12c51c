bt_add_library(hdf5 PUBLIC bt_data PRIVATE HDF5::HDF5)
