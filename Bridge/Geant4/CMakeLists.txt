if(BT_WITH_GEANT4)
  bt_add_library(geant4 PRIVATE bt_offload "$<BUILD_INTERFACE:bt_with_geant4>")
  set_target_properties(bt_geant4 PROPERTIES INSTALL_RPATH "$ORIGIN;${BT_GEANT4_LIBRARY_DIR}")
endif()
