# Runs when a wheel is installed. Copies into lib/ the third-party libraries that the binaries in `build` need,
# but only those whose licences are known to allow it; see docs/dependencies.md.
cmake_policy(VERSION 3.22)

file(GLOB libraries "${build}/lib/*.so")
file(GLOB_RECURSE modules "${build}/lib/bunchtrain/*.so")
file(GET_RUNTIME_DEPENDENCIES RESOLVED_DEPENDENCIES_VAR needed
     EXECUTABLES "${build}/bin/bunchtrain" LIBRARIES ${libraries} MODULES ${modules}
     PRE_EXCLUDE_REGEXES "^libbt_" "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")

set(left_out "")
foreach(library IN LISTS needed)
  get_filename_component(name "${library}" NAME)
  if(name MATCHES "^lib(aec|boost_program_options|expat|sz|tbb|z)\\.so")
    file(REAL_PATH "${library}" real) # a wheel cannot hold links
    file(INSTALL "${real}" DESTINATION "${CMAKE_INSTALL_PREFIX}/lib" RENAME "${name}")
  else()
    list(APPEND left_out "${name}")
  endif()
endforeach()
if(left_out)
  message(WARNING "The wheel leaves these libraries to the system that it is installed on: ${left_out}")
endif()
