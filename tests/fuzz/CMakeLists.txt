# The decoders of bytes from elsewhere: under libFuzzer, and as a test of every case that it found.
add_library(decoders STATIC decoders.cpp small_resources.cpp)
target_include_directories(decoders PUBLIC .)
target_link_libraries(decoders PUBLIC edit tables vk_check vk_tables watch)

find_package(GTest REQUIRED)
add_executable(fuzz_tests cases_test.cpp)
add_dependencies(unit_tests fuzz_tests)
target_compile_definitions(fuzz_tests PRIVATE CASES_DIR="${CMAKE_CURRENT_SOURCE_DIR}/cases"
                                              SHADERS_DIR="${PROJECT_SOURCE_DIR}/tests/programs")
target_link_libraries(fuzz_tests PRIVATE decoders GTest::gtest_main)
gtest_discover_tests(fuzz_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

add_executable(fuzz_seeds EXCLUDE_FROM_ALL seeds.cpp)
target_link_libraries(fuzz_seeds PRIVATE tables vk_stored)

# Only Clang links this.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
target_link_libraries(fuzzer PRIVATE decoders)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # An untranslated call holds ids in place of pointers, which are cast and never followed.
  target_compile_options(api PRIVATE -fno-sanitize=alignment)
endif()
