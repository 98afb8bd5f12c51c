bt_add_test(seeding bt_seeding bt_toy bt_cms bt_simulation)
