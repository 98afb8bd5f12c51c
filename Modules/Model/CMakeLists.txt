bunchtrain_add_plugin(model LINK bt_model_json)
