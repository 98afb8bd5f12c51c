bt_add_library(resonance PUBLIC bt_data bt_hadronisation bt_process)
bt_add_kernels(bt_resonance resonance)
