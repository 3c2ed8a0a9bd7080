# The build has no vkd3d-proton, so tests/system/test_linux.py links this to the one that it is given.
add_library(adder STATIC adder.cpp)
target_include_directories(adder PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(adder PRIVATE project_options)
