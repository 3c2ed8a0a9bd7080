cmake_minimum_required(VERSION 3.25)
project(Frameproof VERSION 0.1.0 LANGUAGES C CXX)

option(FRAMEPROOF_TESTS "Build the unit tests (Linux) or the test programs (Windows)" OFF)
set(FRAMEPROOF_SCENES_RUNTIME "" CACHE FILEPATH
    "libvkd3d-proton-d3d12.so, to build the test scenes as a Linux program that uses it")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

include(cmake/dependencies.cmake)
include(cmake/glsl.cmake)
include(cmake/layers.cmake)
include(cmake/shaders.cmake)

add_library(project_options INTERFACE)
target_include_directories(project_options INTERFACE src ${CMAKE_BINARY_DIR}/generated)
target_link_libraries(project_options INTERFACE dep::headers)
# Direct3D's structures are meant to be filled in part.
target_compile_options(project_options INTERFACE -Wall -Wextra -Wno-missing-field-initializers)
# GCC takes each file of a batch for a header, where a member's type must not be local to the file.
target_compile_options(project_options INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
if(WIN32)
  target_compile_definitions(project_options INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN UNICODE)
endif()

# A program that was built without sanitizers cannot load them, so the test builds leave it out.
if(NOT WIN32 AND NOT FRAMEPROOF_TESTS)
  set(linux_standin ON)
  # The stand-in is a shared library, and a precompiled header serves one kind of code only.
  add_compile_options(-fPIC -fno-semantic-interposition)
endif()

add_subdirectory(src/base)
if(linux_standin)
  add_subdirectory(src/glibc)
endif()
# It has options of its own, which a precompiled header would not match.
add_subdirectory(src/cpu)
add_subdirectory(src/watch)
add_subdirectory(src/judge)
add_precompiled(precompiled_base src/base/precompiled.h)
foreach(layer format ir model capture store seal rules selection live redo inspect launch engine report
              server mcp d3d12/api d3d12/shader)
  add_subdirectory(src/${layer})
endforeach()

foreach(layer api shader interpret plan player rewrite record intercept stored tables replay edit cut
              check soft backend)
  add_subdirectory(src/vulkan/${layer})
endforeach()

add_precompiled(precompiled src/d3d12/api/precompiled.h)
foreach(layer interpret plan player rewrite record intercept stored tables replay check edit probe soft
              backend)
  add_subdirectory(src/d3d12/${layer})
endforeach()
add_subdirectory(src/cli)

if(linux_standin)
  add_subdirectory(tests/linux)
  add_subdirectory(tests/vulkan)
endif()

if(WIN32)
  add_subdirectory(samples)
endif()
add_subdirectory(bench EXCLUDE_FROM_ALL)

# What the packages hold, but for the scenes of the self-test.
add_custom_target(product DEPENDS frameproof)
if(WIN32)
  add_dependencies(product standins vulkan_layer particles)
elseif(linux_standin)
  add_dependencies(product standin vulkan_layer)
endif()

if(WIN32 OR linux_standin)
  include(cmake/install.cmake)
endif()

if(FRAMEPROOF_TESTS AND WIN32)
  add_subdirectory(scripts/hlsl)
  add_subdirectory(tests/faulty)
  add_subdirectory(tests/launch)
  add_subdirectory(tests/programs)
  add_subdirectory(tests/transfers)
elseif(FRAMEPROOF_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
  add_subdirectory(tests/fuzz)
endif()

if(FRAMEPROOF_SCENES_RUNTIME AND NOT WIN32)
  add_subdirectory(tests/programs EXCLUDE_FROM_ALL)
endif()
