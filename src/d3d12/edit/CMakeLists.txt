add_layer(edit stored)
if(WIN32)
  target_link_libraries(edit PRIVATE d3dcompiler)
endif()

set(header_path ${PROJECT_SOURCE_DIR}/include/frameproof.hlsli)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header_path})
file(READ ${header_path} header)
configure_file(print_header.h.in ${CMAKE_BINARY_DIR}/generated/d3d12/edit/print_header.h @ONLY)
