# The shaders of vk_shader_tests, which runs them on the executor.
find_program(SPIRV_AS spirv-as REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS vk_shader/glsl/*)
embed_glsl(vk_shader_tests ${sources} OPTIONS --target-env vulkan1.2)
target_link_libraries(vk_shader_tests PRIVATE cpu)
target_compile_definitions(vk_shader_tests PRIVATE SPIRV_AS="${SPIRV_AS}")
embed_glsl(vk_shader_tests vk_shader/with_source/lines.comp OPTIONS -g)
embed_glsl(vk_shader_tests vk_shader/with_source/debug_info.comp OPTIONS -gVS)
