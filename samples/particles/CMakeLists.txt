# An ordinary Direct3D 12 program. It links nothing of Frameproof's, not even its options.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(particles ${sources})
compile_in_batches(particles)
embed_shaders(particles shaders/billboard.hlsl shaders/scene.hlsl shaders/screen.hlsl
              shaders/simulate.hlsl)
target_include_directories(particles PRIVATE .)
target_compile_definitions(particles PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN UNICODE)
target_compile_options(particles PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
target_link_options(particles PRIVATE -municode)
target_link_libraries(particles PRIVATE dep::headers d3d12 d3dcompiler dxgi dxguid)

# Most of the time to compile goes on these two's libraries, and neither needs to be fast.
set_source_files_properties(options.cpp statistics.cpp PROPERTIES COMPILE_OPTIONS -O0)
# In C++23, unoptimised code defines type_info::operator==, and so does the static libstdc++.
target_link_options(particles PRIVATE LINKER:--allow-multiple-definition)
