# bt_add_test(name targets...) makes the GoogleTest program test_<name> from the current folder's sources.
function(bt_add_test name)
  bt_host_sources(sources)
  bt_add_test_program(test_${name} "${sources}" ${ARGN})
  # Test bodies are not worth the optimiser's time; the libraries under test keep their flags.
  target_compile_options(test_${name} PRIVATE -O0)
endfunction()

function(bt_add_test_program target sources)
  add_executable(${target} ${sources})
  target_link_libraries(${target} PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  bt_include_root(root)
  target_include_directories(${target} PRIVATE "${root}")
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  add_test(NAME ${target} COMMAND ${target})
  set_tests_properties(${target} PROPERTIES ENVIRONMENT "BT_SHARED_DIR=${PROJECT_SOURCE_DIR}/../shared")
endfunction()

foreach(layer Core Experiment Bridge Modules)
  bt_add_packages(${layer})
endforeach()
add_subdirectory(fuzz)

set(warps "${PROJECT_SOURCE_DIR}/standalone/benchmarks/warps")
bt_add_test_program(test_warp_trace "benchmarks/WarpTraceTest.cpp;${warps}/WarpTrace.cpp")
target_include_directories(test_warp_trace PRIVATE "${warps}")
add_subdirectory(standalone)

# These are built on their own. Listing them here gives clang-tidy their compile commands.
file(GLOB_RECURSE built_apart CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/*.cpp"
     "${PROJECT_SOURCE_DIR}/standalone/gpu-check/*.cpp")
list(FILTER built_apart EXCLUDE REGEX "/examples/geant4/")
add_library(lint_only OBJECT EXCLUDE_FROM_ALL ${built_apart})
target_link_libraries(lint_only PRIVATE bt_public bt_selfcheck)
