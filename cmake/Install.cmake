# The shipped jobs, and what find_package(bunchtrain) reads. Libraries, plugins and the program install
# themselves. No installed file holds an absolute path, so the tree can be moved.
include(CMakePackageConfigHelpers)

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/bunchtrain")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/configs" "${PROJECT_BINARY_DIR}/share/bunchtrain/configs" SYMBOLIC)
install(DIRECTORY configs DESTINATION share/bunchtrain)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/external/data" "${PROJECT_BINARY_DIR}/share/bunchtrain/data" SYMBOLIC)
install(DIRECTORY external/data DESTINATION share/bunchtrain)
install(FILES LICENSE DESTINATION share/doc/bunchtrain)
install(DIRECTORY docs/ DESTINATION share/doc/bunchtrain)

set(bt_package_folder lib/cmake/bunchtrain)
write_basic_package_version_file(bunchtrainConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT bunchtrain NAMESPACE bunchtrain:: FILE bunchtrainTargets.cmake DESTINATION ${bt_package_folder})
install(FILES cmake/bunchtrainConfig.cmake cmake/BunchtrainPlugin.cmake
              "${PROJECT_BINARY_DIR}/bunchtrainConfigVersion.cmake"
        DESTINATION ${bt_package_folder})
