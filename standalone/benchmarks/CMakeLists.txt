add_executable(bench_tracking BenchTracking.cpp)
target_link_libraries(bench_tracking PRIVATE bt_mkfit bt_toy Boost::program_options TBB::tbb)
add_executable(bench_geometry BenchGeometry.cpp)
target_link_libraries(bench_geometry PRIVATE bt_gdml)
