add_layer(server report)
if(WIN32)
  target_link_libraries(server PRIVATE bcrypt shell32)
endif()

include(${PROJECT_SOURCE_DIR}/cmake/viewer.cmake)
embed_viewer(page.cpp)
link_httplib(server)
set_source_files_properties(server.cpp PROPERTIES COMPILE_OPTIONS -Og SKIP_PRECOMPILE_HEADERS ON)
