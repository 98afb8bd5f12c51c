# The shipped jobs, the public headers, and what find_package(bunchtrain) reads. Libraries, plugins and the program install
# themselves. No installed file holds an absolute path, so the tree can be moved.
include(CMakePackageConfigHelpers)

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/bunchtrain")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/configs" "${PROJECT_BINARY_DIR}/share/bunchtrain/configs" SYMBOLIC)
install(DIRECTORY configs DESTINATION share/bunchtrain)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/external/data" "${PROJECT_BINARY_DIR}/share/bunchtrain/data" SYMBOLIC)
install(DIRECTORY external/data DESTINATION share/bunchtrain)
install(FILES LICENSE README.md DESTINATION share/doc/bunchtrain)
install(DIRECTORY docs examples DESTINATION share/doc/bunchtrain PATTERN __pycache__ EXCLUDE)

# The two public targets. The libraries behind them are exported as bunchtrain::internal_<name>.
add_library(bt_public INTERFACE)
target_link_libraries(bt_public INTERFACE bt_framework bt_analysis bt_tracking_json bt_yoda)
set_target_properties(bt_public PROPERTIES EXPORT_NAME bunchtrain)
install(TARGETS bt_public EXPORT bunchtrain)
if(TARGET bt_geant4)
  set_target_properties(bt_geant4 PROPERTIES EXPORT_NAME geant4)
endif()

install(CODE "set(source \"${PROJECT_SOURCE_DIR}\")
              set(build \"${PROJECT_BINARY_DIR}\")
              set(with_geant4 ${BT_WITH_GEANT4})")
install(SCRIPT cmake/InstallHeaders.cmake)

set(bt_package_folder lib/cmake/bunchtrain)
configure_file(cmake/bunchtrainConfig.cmake.in bunchtrainConfig.cmake.installed @ONLY)
write_basic_package_version_file(bunchtrainConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT bunchtrain NAMESPACE bunchtrain:: FILE bunchtrainTargets.cmake DESTINATION ${bt_package_folder})
install(FILES "${PROJECT_BINARY_DIR}/bunchtrainConfig.cmake.installed" RENAME bunchtrainConfig.cmake
        DESTINATION ${bt_package_folder})
install(FILES cmake/BunchtrainPlugin.cmake cmake/Cuda.cmake cmake/Kernels.cmake cmake/kernels.map
              "${PROJECT_BINARY_DIR}/bunchtrainConfigVersion.cmake"
        DESTINATION ${bt_package_folder})
