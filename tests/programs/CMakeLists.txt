# Small programs with known values, as one executable. tests/system/test_scenes.py runs them.
folder_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(scenes ${sources})
target_include_directories(scenes PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(scenes PRIVATE format d3d12 dxgi dxguid)
embed_shaders(scenes scenes.hlsl model6.hlsl faults.hlsl)
target_compile_options(scenes PRIVATE -Og)
