bt_add_library(base PRIVATE ${CMAKE_DL_LIBS})
