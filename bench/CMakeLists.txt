# The programs that `./dev bench` measures with. Only the target `bench` builds them.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin/bench)

# What the games of all APIs share.
folder_sources(sources ${CMAKE_CURRENT_SOURCE_DIR}/shape)
add_library(game_shape STATIC ${sources})
compile_in_batches(game_shape)
target_include_directories(game_shape PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(game_shape PUBLIC base)

folder_sources(sources ${CMAKE_CURRENT_SOURCE_DIR}/game)
add_executable(game ${sources})
compile_in_batches(game)
embed_shaders(game game/game.hlsl game/bindless.hlsl)
target_link_libraries(game PRIVATE api game_shape)
add_custom_target(bench DEPENDS game)

if(WIN32)
  target_sources(game PRIVATE ${PROJECT_SOURCE_DIR}/samples/particles/gpu/window.cpp)
  target_include_directories(game PRIVATE ${PROJECT_SOURCE_DIR}/samples/particles)
  target_link_libraries(game PRIVATE dxgi)
else()
  # So that it can be copied to a machine with a GPU.
  target_link_options(game PRIVATE -static-libstdc++ -static-libgcc)

  find_library(VULKAN_LOADER vulkan REQUIRED)
  folder_sources(sources ${CMAKE_CURRENT_SOURCE_DIR}/vulkan_game)
  add_executable(vulkan_game ${sources})
  compile_in_batches(vulkan_game)
  embed_glsl(vulkan_game vulkan_game/mesh.vert vulkan_game/tables.frag vulkan_game/bindless.frag
             vulkan_game/lights.comp OPTIONS --target-env vulkan1.2)
  target_link_libraries(vulkan_game PRIVATE game_shape ${VULKAN_LOADER})
  target_link_options(vulkan_game PRIVATE -static-libstdc++ -static-libgcc)

  add_library(null_runtime STATIC null/null_runtime.cpp)
  target_include_directories(null_runtime PUBLIC .)
  target_link_libraries(null_runtime PUBLIC interpret)

  add_library(null_library MODULE null/library.cpp)
  target_link_libraries(null_library PRIVATE null_runtime)
  target_link_options(null_library PRIVATE -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL)
  set_target_properties(null_library PROPERTIES OUTPUT_NAME vkd3d-proton-d3d12
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/null)

  add_executable(calls calls/main.cpp)
  target_link_libraries(calls PRIVATE null_runtime intercept)
  add_dependencies(bench calls null_library vulkan_game)
endif()
