add_executable(bunchtrain AssembleJob.cpp CommandLine.cpp IterationCommand.cpp MatrixElementCommand.cpp
                          PythonCommand.cpp Signals.cpp Terminal.cpp TrackJob.cpp main.cpp)
target_link_libraries(bunchtrain PRIVATE bt_amplitude bt_csv bt_framework bt_hdf5 bt_mkfit bt_model_json
                                         bt_selfcheck bt_trackml_files bt_tracking_json
                                         Boost::program_options TBB::tbb)
add_dependencies(bunchtrain bt_plugins)
set_target_properties(bunchtrain PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS bunchtrain RUNTIME DESTINATION bin)
