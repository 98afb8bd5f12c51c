if(BT_WITH_DD4HEP)
  add_library(bt_dd4hep MODULE OffloadAction.cpp)
  target_link_libraries(bt_dd4hep PRIVATE bt_geant4 bt_offload bt_with_geant4 bt_with_dd4hep Boost::headers)
  set_target_properties(bt_dd4hep PROPERTIES INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)
  # DD4hep finds a plugin by this list, in a folder of LD_LIBRARY_PATH.
  get_filename_component(libraries "${BT_DD4HEP_DDG4}" DIRECTORY)
  add_custom_command(
    TARGET bt_dd4hep POST_BUILD WORKING_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}" VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E env "LD_LIBRARY_PATH=${CMAKE_LIBRARY_OUTPUT_DIRECTORY}:${libraries}:$ENV{LD_LIBRARY_PATH}"
            "${BT_DD4HEP_LISTER}" -o libbt_dd4hep.components libbt_dd4hep.so)
  install(TARGETS bt_dd4hep LIBRARY DESTINATION lib)
  install(FILES "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libbt_dd4hep.components" DESTINATION lib)
endif()
