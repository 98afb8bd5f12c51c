bt_add_library(mkfit PUBLIC bt_data bt_text_stream)
# Reading is a good part of a tracking job, and its short loops over columns need unrolling.
set_source_files_properties(detail/Decoding.cpp detail/States.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
