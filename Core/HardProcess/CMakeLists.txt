bt_add_library(hard_process PUBLIC bt_data bt_pdf bt_phase_space bt_process
               PRIVATE bt_amplitude bt_qcd bt_species)
bt_add_kernels(bt_hard_process hard_process)
