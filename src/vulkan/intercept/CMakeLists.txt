# The layer. A test build has its parts, for the unit tests, and no library.
add_layer(vk_intercept vk_record)
if(NOT WIN32 AND NOT linux_standin)
  return()
endif()

add_library(vulkan_layer MODULE exports/exports.cpp)
target_link_libraries(vulkan_layer PRIVATE vk_intercept)
set_target_properties(vulkan_layer PROPERTIES OUTPUT_NAME frameproof-vulkan)
if(WIN32)
  set_target_properties(vulkan_layer PROPERTIES PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/standins)
else()
  target_link_libraries(vulkan_layer PRIVATE older_glibc)
  target_link_options(vulkan_layer PRIVATE -Wl,--exclude-libs,ALL -Wl,--no-undefined -Wl,-Bsymbolic)
  target_compile_options(vulkan_layer PRIVATE -fvisibility=hidden)
  set_target_properties(vulkan_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()
