# One library per package. A package sees only its own headers and those of the packages it links.

# Adds every package folder under a layer of the tree.
function(bt_add_packages layer)
  file(GLOB lists CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${layer}/*/CMakeLists.txt")
  foreach(list IN LISTS lists)
    get_filename_component(folder "${list}" DIRECTORY)
    add_subdirectory("${folder}")
  endforeach()
endfunction()

# The include root that holds the current folder and nothing else.
function(bt_include_root result)
  file(RELATIVE_PATH package "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  string(REPLACE "/" "" flat "${package}")
  set(root "${PROJECT_BINARY_DIR}/include/${flat}")
  get_filename_component(parent "${root}/${package}" DIRECTORY)
  file(MAKE_DIRECTORY "${parent}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${root}/${package}" SYMBOLIC)
  set(${result} "${root}" PARENT_SCOPE)
endfunction()

# The .cpp files of the current folder and below, less those that are compiled as kernels.
function(bt_host_sources result)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "Kernels\\.cpp$")
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# bt_add_library(name [PUBLIC targets...] [PRIVATE targets...]) makes bt_<name>.
function(bt_add_library name)
  cmake_parse_arguments(arg "" "" "PUBLIC;PRIVATE" ${ARGN})
  bt_host_sources(sources)
  bt_include_root(root)
  add_library(bt_${name} SHARED ${sources})
  target_include_directories(bt_${name} PUBLIC "$<BUILD_INTERFACE:${root}>"
                                               "$<INSTALL_INTERFACE:include/bunchtrain>")
  target_compile_features(bt_${name} PUBLIC cxx_std_20)
  target_link_libraries(bt_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  set_target_properties(bt_${name} PROPERTIES EXPORT_NAME internal_${name} INSTALL_RPATH "$ORIGIN")

  file(RELATIVE_PATH package "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  install(TARGETS bt_${name} EXPORT bunchtrain LIBRARY DESTINATION lib)
  install(DIRECTORY ./ DESTINATION "include/bunchtrain/${package}" COMPONENT internal-headers EXCLUDE_FROM_ALL
          FILES_MATCHING PATTERN "*.h")
endfunction()

# Makes a plugin of Modules/ one that is installed, and that every job loads.
function(bt_ship_plugin target)
  bt_include_root(root)
  target_include_directories(${target} PRIVATE "${root}")
  set(folder lib/bunchtrain/plugins)
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}"
                                             INSTALL_RPATH "$ORIGIN/../..")
  install(TARGETS ${target} LIBRARY DESTINATION ${folder})
  if(NOT TARGET bt_plugins)
    add_custom_target(bt_plugins)
  endif()
  add_dependencies(bt_plugins ${target})
endfunction()
