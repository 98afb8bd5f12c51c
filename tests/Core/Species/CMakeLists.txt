bt_add_test(species bt_species)
