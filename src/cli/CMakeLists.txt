# The commands register themselves, so they are objects of the program, not members of a library.
folder_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(frameproof ${sources})
compile_in_batches(frameproof)
target_link_libraries(frameproof PRIVATE backend vk_backend mcp)
# Reading a command line takes no time, and optimising CLI11 takes a long time.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
if(WIN32)
  target_link_options(frameproof PRIVATE -municode)
elseif(linux_standin)
  target_link_libraries(frameproof PRIVATE older_glibc)
endif()
target_precompile_headers(frameproof REUSE_FROM precompiled_base)
