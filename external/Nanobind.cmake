# Finds the interpreter that BT_PYTHON names, and makes the target bt_nanobind from the nanobind that it has.
set(bt_python "${BT_PYTHON}")
if(SKBUILD)
  set(bt_python "${Python_EXECUTABLE}")
elseif(BT_PYTHON STREQUAL "auto")
  set(bt_python "${PROJECT_SOURCE_DIR}/.venv/bin/python")
endif()
if(NOT bt_python OR BT_SANITIZE) # an interpreter cannot load a sanitizer's runtime
  return()
endif()

execute_process(COMMAND "${bt_python}" -c "import nanobind; print(nanobind.__path__[0])"
                OUTPUT_VARIABLE bt_nanobind OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT bt_nanobind)
  if(SKBUILD OR NOT BT_PYTHON STREQUAL "auto")
    message(FATAL_ERROR "${bt_python} has no nanobind; install it with pip")
  endif()
  message(STATUS "The Python package is left out, since .venv has no nanobind")
  return()
endif()
set(Python_EXECUTABLE "${bt_python}")
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

# pip unpacks nanobind into a new folder for every build. Through this link, ccache always sees the same path.
set(bt_nanobind_link "${PROJECT_BINARY_DIR}/include/nanobind")
file(CREATE_LINK "${bt_nanobind}" "${bt_nanobind_link}" SYMBOLIC)

# As one translation unit, which compiles several times faster than the library of nanobind_add_module.
add_library(bt_nanobind STATIC "${bt_nanobind_link}/src/nb_combined.cpp")
target_include_directories(bt_nanobind SYSTEM PUBLIC "${bt_nanobind_link}/include"
                                              PRIVATE "${bt_nanobind_link}/ext/robin_map/include")
target_link_libraries(bt_nanobind PUBLIC Python::Module)
target_compile_definitions(bt_nanobind PUBLIC NB_DOMAIN=bunchtrain PRIVATE NB_BUILD NB_COMPACT_ASSERTIONS)
target_compile_options(bt_nanobind PRIVATE -w -fno-strict-aliasing)
set_target_properties(bt_nanobind PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                             EXPORT_COMPILE_COMMANDS OFF BT_FOLDER "${bt_nanobind}")
