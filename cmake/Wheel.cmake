# What a wheel has beyond the installed tree, which lies in it as bunchtrain/_tree: the Python module, and the
# third-party libraries with their licences.

install(TARGETS bt_python LIBRARY DESTINATION "${SKBUILD_PLATLIB_DIR}")
install(FILES python/_bunchtrain.pyi DESTINATION "${SKBUILD_PLATLIB_DIR}")

# A distribution's shared HDF5 needs curl for a driver that we do not use, and curl needs some thirty libraries,
# several of them under GNU licences. Linking the static one leaves all that out.
get_filename_component(bt_hdf5_folder "${HDF5_C_LIBRARY_hdf5}" DIRECTORY)
find_file(BT_STATIC_HDF5 libhdf5.a PATHS "${bt_hdf5_folder}" NO_DEFAULT_PATH)
if(BT_STATIC_HDF5)
  set(bt_hdf5_libraries ${HDF5_C_LIBRARIES})
  list(REMOVE_ITEM bt_hdf5_libraries "${HDF5_C_LIBRARY_hdf5}")
  set_target_properties(HDF5::HDF5 PROPERTIES INTERFACE_LINK_LIBRARIES "${BT_STATIC_HDF5};${bt_hdf5_libraries}")
  target_sources(bt_hdf5 PRIVATE cmake/static_hdf5_streams.c)
  target_link_options(bt_hdf5 PRIVATE LINKER:--wrap=stdout,--wrap=stderr,--exclude-libs=ALL,--as-needed)
endif()
# An RPATH, unlike a RUNPATH, also finds what the bundled libraries need in turn.
target_link_options(bt_hdf5 PRIVATE LINKER:--disable-new-dtags)

# Boost's licence asks for no notice in binaries.
set(bt_licences share/doc/bunchtrain/licences)
foreach(package libaec0 libexpat1 libhdf5-dev libhwy-dev libtbb12 libxxhash-dev nlohmann-json3-dev zlib1g)
  file(REAL_PATH /usr/share/doc/${package}/copyright licence)
  install(FILES "${licence}" DESTINATION ${bt_licences} RENAME ${package}.txt OPTIONAL)
endforeach()
get_target_property(bt_nanobind bt_nanobind BT_FOLDER)
file(GLOB licence "${bt_nanobind}-*.dist-info/licenses/LICENSE")
install(FILES ${licence} DESTINATION ${bt_licences} RENAME nanobind.txt)

install(CODE "set(build \"${PROJECT_BINARY_DIR}\")")
install(SCRIPT cmake/BundleLibraries.cmake)
