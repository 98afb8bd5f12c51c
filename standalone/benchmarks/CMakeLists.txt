add_executable(bench_tracking BenchTracking.cpp)
target_link_libraries(bench_tracking PRIVATE bt_mkfit bt_toy Boost::program_options TBB::tbb)

add_executable(me-speed MatrixElementSpeed.cpp)
target_link_libraries(me-speed PRIVATE bt_amplitude)

add_executable(bench_pdf BenchPdf.cpp)
target_link_libraries(bench_pdf PRIVATE bt_lhapdf)

add_executable(bench_geometry BenchGeometry.cpp)
target_link_libraries(bench_geometry PRIVATE bt_gdml)

add_executable(bench_integrand BenchIntegrand.cpp)
target_link_libraries(bench_integrand PRIVATE bt_hard_process_json)

# cuda_traffic.py compiles these itself. The target gives clang-tidy their commands.
add_library(warp_tracer OBJECT EXCLUDE_FROM_ALL warps/TracingDriver.cpp)
target_link_libraries(warp_tracer PRIVATE bt_compute)

if(BT_WITH_GEANT4 AND BT_GEANT4_GDML)
  add_executable(g4_offload offload/Detector.cpp offload/Main.cpp offload/Scoring.cpp)
  bt_include_root(root)
  target_include_directories(g4_offload PRIVATE "${root}")
  target_link_libraries(g4_offload PRIVATE bt_geant4 bt_framework bt_with_geant4 ${BT_GEANT4_GDML})
endif()
