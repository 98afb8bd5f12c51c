# Preloaded into the program by faults.py. A sanitizer's runtime belongs to the program alone.
add_library(file_faults MODULE FileFaults.cpp)
target_link_libraries(file_faults PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(file_faults PRIVATE -fno-sanitize=all)
target_link_options(file_faults PRIVATE -fno-sanitize=all)
set_target_properties(file_faults PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/lib")
