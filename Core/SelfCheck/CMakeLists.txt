bt_add_library(selfcheck PUBLIC bt_data
               PRIVATE bt_decay bt_generator bt_hard_process bt_lep bt_seeding bt_shower bt_simulation
                       bt_track_selection bt_tracking bt_transport)
