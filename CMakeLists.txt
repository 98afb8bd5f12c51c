cmake_minimum_required(VERSION 3.22)
if(SKBUILD AND NOT DEFINED CMAKE_CXX_COMPILER)
  # As `make` does, but only for root: pip is no place to ask for a password.
  execute_process(COMMAND sh -c [[test "$(id -u)" != 0 || external/install-packages.sh build]]
                  WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}")
endif()
project(bunchtrain VERSION 0.1.0 LANGUAGES C CXX)

option(BT_CORE_ONLY "Build only Core/ and the backend check; needs no third-party library" OFF)
option(BT_TESTS "Build the tests" ON)
option(BT_WERROR "Treat warnings as errors" OFF)
set(BT_LEVELS "native" CACHE STRING
    "Instruction sets of the kernels: native, all, or a list of baseline, x86-64-v3, x86-64-v4")
set(BT_CUDA "auto" CACHE STRING
    "Compile CUDA kernels: ON, OFF, nvcc (where nvcc is present), or auto (where a GPU is too)")
set(BT_PYTHON "auto" CACHE STRING
    "The interpreter to build the Python package for: its path, OFF, or auto (that of .venv, if it has nanobind)")
set(BT_SANITIZE "" CACHE STRING "Value of -fsanitize=, such as address,undefined or thread")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake" "${PROJECT_SOURCE_DIR}/external")
include(Toolchain)
include(Packages)
include(Backends)
include(Kernels)
include(Dependencies)
include(BunchtrainPlugin)

bt_add_packages(Core)
if(BT_CORE_ONLY)
  add_subdirectory(standalone/gpu-check)
  return()
endif()

include(Geant4)
include(DD4hep)
bt_add_packages(Experiment)
bt_add_packages(Bridge)
bt_add_packages(Modules)
add_subdirectory(standalone)
include(Install)
if(SKBUILD)
  include(Wheel)
else()
  add_subdirectory(standalone/benchmarks)
endif()
if(BT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
