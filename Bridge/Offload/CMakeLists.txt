bt_add_library(offload PUBLIC bt_transport PRIVATE bt_transport_json Threads::Threads)
