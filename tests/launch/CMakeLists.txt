# The programs that tests/system/test_launch.py starts. None is linked to the tool.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/launch-tests)

add_custom_command(
  OUTPUT by_ordinal.a
  COMMAND ${CMAKE_DLLTOOL} -d ${CMAKE_CURRENT_SOURCE_DIR}/by_ordinal.def -l by_ordinal.a
  DEPENDS by_ordinal.def)
add_executable(launch_presenter presenter.cpp by_ordinal.a)
target_link_libraries(launch_presenter PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/by_ordinal.a dxgi)

add_executable(launch_reloader reloader.cpp)
add_executable(launch_vendor_user vendor_user.cpp)
add_executable(launch_launcher launcher.c)
add_executable(launch_bystander bystander.c)
target_link_options(launch_bystander PRIVATE -municode)

add_library(launch_mod MODULE mod.cpp mod.def)
add_library(launch_vendor MODULE vendor.cpp)
set_target_properties(launch_mod launch_vendor PROPERTIES PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

add_custom_target(launch_programs)
foreach(name presenter reloader launcher bystander mod vendor vendor_user)
  target_link_libraries(launch_${name} PRIVATE project_options)
  target_include_directories(launch_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  set_target_properties(launch_${name} PROPERTIES OUTPUT_NAME ${name})
  add_dependencies(launch_programs launch_${name})
endforeach()
