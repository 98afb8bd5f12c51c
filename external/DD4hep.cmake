# Finds DD4hep under DD4hep_ROOT, which its set-up script exports, and sets BT_WITH_DD4HEP. Its own package file
# would ask for the development files of everything that it was built with.
set(DD4hep_ROOT "$ENV{DD4hep_ROOT}" CACHE PATH "Where DD4hep is installed")
set(BT_WITH_DD4HEP OFF)
if(NOT DD4hep_ROOT OR NOT BT_WITH_GEANT4)
  return()
endif()

find_path(BT_DD4HEP_INCLUDE_DIR DDG4/Geant4PhysicsList.h HINTS "${DD4hep_ROOT}/include" REQUIRED)
find_program(BT_DD4HEP_LISTER listcomponents_dd4hep HINTS "${DD4hep_ROOT}/bin" REQUIRED)
find_program(BT_ROOT_CONFIG root-config HINTS "${DD4hep_ROOT}/bin" REQUIRED)
foreach(option incdir libdir cxxstandard)
  execute_process(COMMAND "${BT_ROOT_CONFIG}" --${option} OUTPUT_VARIABLE root_${option}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()

add_library(bt_with_dd4hep INTERFACE IMPORTED)
target_include_directories(bt_with_dd4hep INTERFACE "${BT_DD4HEP_INCLUDE_DIR}" "${root_incdir}")
# ROOT's headers must be read in the standard that it was built with. They warn of a compiler that has its draft.
target_compile_options(bt_with_dd4hep INTERFACE -Wno-cpp)
target_compile_features(bt_with_dd4hep INTERFACE cxx_std_${root_cxxstandard})
foreach(name DDG4 DDCore DD4hepGaudiPluginMgr Geom Core)
  find_library(BT_DD4HEP_${name} ${name} HINTS "${DD4hep_ROOT}/lib" "${DD4hep_ROOT}/lib64" "${root_libdir}" REQUIRED)
  target_link_libraries(bt_with_dd4hep INTERFACE "${BT_DD4HEP_${name}}")
endforeach()
set(BT_WITH_DD4HEP ON)
