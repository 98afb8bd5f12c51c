bt_add_test(embedding bt_embedding)
