# The program that tests/system/test_transfers.py runs.
folder_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(transfers_test ${sources})
compile_in_batches(transfers_test)
target_link_libraries(transfers_test PRIVATE player d3d12)
embed_shaders(transfers_test marks.hlsl)
target_precompile_headers(transfers_test REUSE_FROM precompiled)
