# bunchtrain_add_plugin(name [SOURCES files...] [LINK targets...])
#
# In a user's project it makes the target `name` and the file `name.so`, for `--plugin`.
# In bunchtrain's own Modules/ it makes bt_plugin_<name> in lib/bunchtrain/plugins, which every job loads.
# Without SOURCES it takes the .cpp files of the current folder.
function(bunchtrain_add_plugin name)
  cmake_parse_arguments(arg "" "" "SOURCES;LINK" ${ARGN})
  if(NOT arg_SOURCES)
    file(GLOB arg_SOURCES CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.cpp")
  endif()
  set(target ${name})
  string(FIND "${CMAKE_CURRENT_SOURCE_DIR}" "${bunchtrain_SOURCE_DIR}/Modules/" position)
  if(position EQUAL 0)
    set(target bt_plugin_${name})
  endif()

  add_library(${target} MODULE ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE bunchtrain::framework ${arg_LINK})
  # Results must not depend on whether the compiler fuses a multiply and an add.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>")
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name} CXX_VISIBILITY_PRESET hidden)

  if(position EQUAL 0)
    bt_include_root(root)
    target_include_directories(${target} PRIVATE "${root}")
    set(folder lib/bunchtrain/plugins)
    set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${bunchtrain_BINARY_DIR}/${folder}"
                                               INSTALL_RPATH "$ORIGIN/../..")
    install(TARGETS ${target} LIBRARY DESTINATION ${folder})
    if(NOT TARGET bt_plugins)
      add_custom_target(bt_plugins)
    endif()
    add_dependencies(bt_plugins ${target})
  endif()
endfunction()
