add_executable(gpu-check main.cpp)
target_link_libraries(gpu-check PRIVATE bt_selfcheck)
