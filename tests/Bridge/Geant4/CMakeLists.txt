if(BT_WITH_GEANT4 AND BT_GEANT4_GDML)
  bt_add_test(geant4 bt_geant4 bt_offload bt_with_geant4 ${BT_GEANT4_GDML})
  target_compile_definitions(test_geant4 PRIVATE GDML_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/../Gdml")
  # Geant4's environment may hold the headers of another GoogleTest, so those of the one that we link come first.
  get_target_property(googletest GTest::gtest INTERFACE_INCLUDE_DIRECTORIES)
  list(GET googletest 0 googletest)
  foreach(folder gtest gmock)
    file(CREATE_LINK "${googletest}/${folder}" "${CMAKE_CURRENT_BINARY_DIR}/${folder}" SYMBOLIC)
  endforeach()
  target_include_directories(test_geant4 SYSTEM BEFORE PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  # Listed so that clang-tidy has its compile command; a test builds it against the installed package.
  add_library(lint_geant4_example OBJECT EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/examples/geant4/Crystal.cpp")
  target_link_libraries(lint_geant4_example PRIVATE bt_geant4 bt_with_geant4)
endif()
