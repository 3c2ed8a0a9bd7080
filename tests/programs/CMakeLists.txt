# Small programs with known values, as one executable. tests/system/test_scenes.py runs them.
folder_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
if(WIN32)
  set(runtime d3d12 dxgi dxguid)
else()
  # Left out: what needs Windows for its windows, events, loader or MD5.
  list(FILTER sources EXCLUDE REGEX
       "/(containers|(hard|planted|state_checker|state_model)[a-z_]*)\\.cpp$")
  set(runtime ${FRAMEPROOF_SCENES_RUNTIME} -static-libstdc++ -static-libgcc)
endif()
add_executable(scenes ${sources})
compile_in_batches(scenes)
target_include_directories(scenes PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(scenes PRIVATE format ${runtime})
embed_shaders(scenes scenes.hlsl model6.hlsl faults.hlsl indirect.hlsl newer_stages.hlsl order.hlsl
              ray_locals.hlsl ray_query.hlsl ray_subobjects.hlsl ray_tracing.hlsl values.hlsl
              work_graphs.hlsl costs.hlsl fragments.hlsl runs.hlsl runs6.hlsl shade.hlsl shade6.hlsl assorted.hlsl)
target_compile_options(scenes PRIVATE -Og)
# It takes the C declarations of Direct3D.
set_source_files_properties(state_checker.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
