bunchtrain_add_plugin(io LINK bt_csv bt_hdf5 bt_hepmc3 bt_lhe bt_mkfit bt_tracking_json bt_transport_json)
