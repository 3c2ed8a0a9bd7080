# The library that is preloaded into a Linux program.
add_library(standin MODULE exports.cpp)
target_link_libraries(standin PRIVATE intercept launch older_glibc)
target_link_options(standin PRIVATE -Wl,--exclude-libs,ALL -Wl,--no-undefined)
set_target_properties(standin PROPERTIES OUTPUT_NAME frameproof-d3d12
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
