add_layer(backend check edit replay tables)
if(WIN32)
  target_link_libraries(backend PRIVATE d3dcompiler)
endif()
