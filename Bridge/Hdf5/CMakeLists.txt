bt_add_library(hdf5 PUBLIC bt_data bt_lhe PRIVATE HDF5::HDF5)
