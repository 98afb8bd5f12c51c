# Kernels are compiled once per instruction set and once for CUDA, each into a module of its own that
# exports one symbol. Nothing else is, so the linker can never mix two instruction sets.

# Gives a target the SIMD lanes of one instruction set.
function(bt_use_level target level)
  if(NOT level STREQUAL "baseline")
    target_compile_options(${target} PRIVATE -march=${level})
  elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
    # Highway 1.0 marks all its NEON functions so. No kernel uses those instructions.
    target_compile_options(${target} PRIVATE -march=armv8-a+crypto)
  endif()
  if(BT_HIGHWAY_INCLUDE_DIR)
    # The x86-64 levels leave out AES, which Highway would otherwise ask for.
    target_compile_definitions(${target} PRIVATE BT_WITH_HIGHWAY HWY_DISABLE_PCLMUL_AES HWY_COMPILE_ONLY_STATIC)
    target_include_directories(${target} SYSTEM PRIVATE "${BT_HIGHWAY_INCLUDE_DIR}")
  endif()
endfunction()

# A module in lib/bunchtrain/kernels/<flavour>/ that sees the headers of `owner` and is built with it.
function(bt_add_kernel_module owner name flavour source)
  set(target bt_kernels_${name}_${flavour})
  set(folder lib/bunchtrain/kernels/${flavour})
  add_library(${target} MODULE "${source}")
  target_include_directories(${target} PRIVATE "$<TARGET_PROPERTY:${owner},INCLUDE_DIRECTORIES>")
  target_link_options(${target} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kernels.map")
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name} CXX_VISIBILITY_PRESET hidden
                                             LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
  if(flavour STREQUAL "cuda")
    set_target_properties(${target} PROPERTIES CUDA_RUNTIME_LIBRARY Static)
    target_compile_options(${target} PRIVATE -fmad=false --expt-relaxed-constexpr
                                             --Werror=cross-execution-space-call)
  else()
    bt_use_level(${target} ${flavour})
    if("${CMAKE_BUILD_TYPE}" MATCHES "^(Release)?$" AND NOT BT_SANITIZE)
      # Without the parameter, GCC keeps a matrix of lane vectors on the stack and copies it whole.
      target_compile_options(${target} PRIVATE
          -O3 "$<$<CXX_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=4096>")
    endif()
  endif()
  add_dependencies(${owner} ${target})
  get_target_property(owner_type ${owner} TYPE)
  if(owner_type STREQUAL "SHARED_LIBRARY") # those of a test or a user's plugin are not installed
    install(TARGETS ${target} LIBRARY DESTINATION ${folder})
  endif()
endfunction()

# bt_add_kernels(owner name [source]) compiles the source, or the current folder's Kernels.cpp, for every backend,
# as the kernel package `name`.
function(bt_add_kernels owner name)
  if(BT_FUZZING AND NOT name STREQUAL "compute") # no harness launches one, but a Device looks for these
    return()
  endif()
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/Kernels.cpp")
  if(ARGC GREATER 2)
    get_filename_component(source "${ARGV2}" ABSOLUTE)
  endif()
  foreach(level IN LISTS BT_BUILT_LEVELS)
    bt_add_kernel_module(${owner} ${name} ${level} "${source}")
  endforeach()
  if(BT_WITH_CUDA)
    file(RELATIVE_PATH relative "${CMAKE_CURRENT_BINARY_DIR}" "${source}")
    get_filename_component(stem "${source}" NAME_WLE)
    file(CONFIGURE OUTPUT ${stem}.cu CONTENT "#include \"${relative}\"\n")
    bt_add_kernel_module(${owner} ${name} cuda "${CMAKE_CURRENT_BINARY_DIR}/${stem}.cu")
  endif()
endfunction()
