# The programs that `./dev bench` measures with. Only the target `bench` builds them.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin/bench)

folder_sources(sources ${CMAKE_CURRENT_SOURCE_DIR}/game)
add_executable(game ${sources})
compile_in_batches(game)
embed_shaders(game game/game.hlsl)
target_include_directories(game PRIVATE . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(game PRIVATE api)
add_custom_target(bench DEPENDS game)

if(WIN32)
  target_sources(game PRIVATE ${PROJECT_SOURCE_DIR}/samples/particles/gpu/window.cpp)
  target_include_directories(game PRIVATE ${PROJECT_SOURCE_DIR}/samples/particles)
  target_link_libraries(game PRIVATE dxgi)
else()
  # So that it can be copied to a machine with a GPU.
  target_link_options(game PRIVATE -static-libstdc++ -static-libgcc)

  add_executable(calls calls/main.cpp calls/null_runtime.cpp)
  target_include_directories(calls PRIVATE .)
  target_link_libraries(calls PRIVATE intercept)
  add_dependencies(bench calls)
endif()
