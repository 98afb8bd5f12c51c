bt_add_test(decay bt_decay bt_particle_json)
