# The module _bunchtrain. With python/ of the build folder in PYTHONPATH, `import bunchtrain` works.
include(Nanobind)
if(NOT TARGET bt_nanobind)
  return()
endif()

set(folder "${PROJECT_BINARY_DIR}/python")
bt_host_sources(sources)
bt_include_root(root)
Python_add_library(bt_python MODULE WITH_SOABI ${sources})
target_include_directories(bt_python PRIVATE "${root}")
target_link_libraries(bt_python PRIVATE bt_embedding bt_hard_process_json bt_nanobind Threads::Threads)
set_target_properties(bt_python PROPERTIES OUTPUT_NAME _bunchtrain LIBRARY_OUTPUT_DIRECTORY "${folder}"
                                           CXX_VISIBILITY_PRESET hidden
                                           INSTALL_RPATH "$ORIGIN/bunchtrain/_tree/lib")
add_dependencies(bt_python bt_plugins)
file(MAKE_DIRECTORY "${folder}")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/python/bunchtrain" "${folder}/bunchtrain" SYMBOLIC)
file(WRITE "${folder}/interpreter.txt" "${Python_EXECUTABLE}\n") # for the commands that the program hands over
