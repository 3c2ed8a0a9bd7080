# The Vulkan scenes, which tests/system/test_vulkan_scenes.py runs. They share no code with the tool.
find_library(VULKAN_LOADER vulkan REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp kit/*.cpp)
add_executable(vulkan_scenes ${sources})
set_target_properties(vulkan_scenes PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(vulkan_scenes PRIVATE -O0)
target_include_directories(vulkan_scenes PRIVATE . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(vulkan_scenes PRIVATE project_options ${VULKAN_LOADER})
# So that it can be copied to a machine with a GPU.
target_link_options(vulkan_scenes PRIVATE -static-libstdc++ -static-libgcc)

# Storage buffers are declared in another way from SPIR-V 1.3 on, so the scenes have both.
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
set(newer "/(constants|indexed|pointer)\\.comp$")
set(newer_shaders ${shaders})
list(FILTER shaders EXCLUDE REGEX ${newer})
list(FILTER newer_shaders INCLUDE REGEX ${newer})
embed_glsl(vulkan_scenes ${shaders})
embed_glsl(vulkan_scenes ${newer_shaders} OPTIONS --target-env vulkan1.2)
