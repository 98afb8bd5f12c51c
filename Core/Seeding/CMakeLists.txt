bt_add_library(seeding PUBLIC bt_tracking)
bt_add_kernels(bt_seeding seeding)
