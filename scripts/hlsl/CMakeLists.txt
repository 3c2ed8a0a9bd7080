# What scripts/compile_shaders.py runs under Wine. No package holds it.
add_executable(compile_hlsl compile_hlsl.cpp)
target_link_libraries(compile_hlsl PRIVATE project_options)
target_link_options(compile_hlsl PRIVATE -municode)
