add_layer(backend check probe tables)
if(WIN32)
  target_link_libraries(backend PRIVATE d3dcompiler)
endif()
