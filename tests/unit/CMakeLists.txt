# One test program for each layer, from the folder of that name.
find_package(GTest REQUIRED)
include(GoogleTest)

add_precompiled(precompiled_tests "<gmock/gmock.h>;${PROJECT_SOURCE_DIR}/src/d3d12/api/precompiled.h")
target_link_libraries(precompiled_tests PRIVATE GTest::gmock)

add_custom_target(unit_tests)
foreach(layer format cpu judge model store live inspect launch engine api shader interpret plan player
              record intercept tables replay probe backend vk_shader vk_backend)
  folder_sources(sources ${CMAKE_CURRENT_SOURCE_DIR}/${layer})
  if(sources)
    add_executable(${layer}_tests ${sources})
    compile_in_batches(${layer}_tests)
    add_dependencies(unit_tests ${layer}_tests)
    target_include_directories(${layer}_tests PRIVATE .)
    target_precompile_headers(${layer}_tests REUSE_FROM precompiled_tests)
    target_compile_definitions(${layer}_tests PRIVATE TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
    target_link_libraries(${layer}_tests PRIVATE ${layer} GTest::gmock GTest::gtest_main)
    set_target_properties(${layer}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
    gtest_discover_tests(${layer}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  endif()
endforeach()
target_sources(player_tests PRIVATE intercept/fake_runtime.cpp)
# A cut is chosen by the engine, from the back end's survey.
target_link_libraries(backend_tests PRIVATE engine)
target_link_libraries(vk_backend_tests PRIVATE inspect vk_record)
include(vk_shader/shaders.cmake)
