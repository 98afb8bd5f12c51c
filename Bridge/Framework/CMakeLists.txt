bt_add_library(framework PUBLIC bt_data PRIVATE TBB::tbb nlohmann_json::nlohmann_json Threads::Threads)
target_include_directories(bt_framework SYSTEM PRIVATE "${BT_XXHASH_INCLUDE_DIR}")
set_source_files_properties(Version.cpp PROPERTIES COMPILE_DEFINITIONS BT_VERSION="${PROJECT_VERSION}")
