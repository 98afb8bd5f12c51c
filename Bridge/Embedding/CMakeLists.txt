bt_add_library(embedding PUBLIC bt_framework PRIVATE Threads::Threads)
