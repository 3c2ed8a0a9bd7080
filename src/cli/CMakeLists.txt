# The commands register themselves, so they are objects of the program, not members of a library.
folder_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(frameproof ${sources})
compile_in_batches(frameproof)
target_link_libraries(frameproof PRIVATE check edit inspect launch tables replay)
set_source_files_properties(command.cpp PROPERTIES
                            COMPILE_DEFINITIONS FRAMEPROOF_VERSION="${PROJECT_VERSION}")
# Reading a command line takes no time, and optimising CLI11 takes a long time.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
if(WIN32)
  target_link_options(frameproof PRIVATE -municode)
  target_link_libraries(frameproof PRIVATE bcrypt d3dcompiler shell32)
elseif(linux_standin)
  target_link_libraries(frameproof PRIVATE older_glibc)
endif()

include(${PROJECT_SOURCE_DIR}/cmake/viewer.cmake)
embed_viewer(view_page.cpp)
link_httplib(frameproof)
set_source_files_properties(view_server.cpp PROPERTIES COMPILE_OPTIONS -Og)
target_precompile_headers(frameproof REUSE_FROM precompiled_base)
set_source_files_properties(command_line.cpp view_server.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
