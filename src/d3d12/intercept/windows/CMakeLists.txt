# The two DLLs that go beside a program, and the hook that leads to them from anywhere.
folder_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
list(FILTER sources EXCLUDE REGEX "dxgi_exports")
add_library(standin_d3d12 MODULE ${sources} hook/redirection.cpp hook/vendors.cpp d3d12.def)
target_link_libraries(standin_d3d12 PRIVATE intercept launch)
compile_in_batches(standin_d3d12)
target_precompile_headers(standin_d3d12 REUSE_FROM precompiled)

add_library(standin_dxgi MODULE dxgi_exports.cpp dxgi.def)
target_link_libraries(standin_dxgi PRIVATE project_options)

foreach(name d3d12 dxgi)
  set_target_properties(standin_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/standins)
endforeach()

add_library(standin_hook MODULE hook/children.cpp hook/hook.cpp hook/redirection.cpp hook/vendors.cpp)
compile_in_batches(standin_hook)
add_executable(standin_start hook/starter.cpp)
foreach(name hook start)
  target_link_libraries(standin_${name} PRIVATE project_options)
  set_target_properties(standin_${name} PROPERTIES PREFIX "" OUTPUT_NAME frameproof-${name}
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/standins
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/standins)
endforeach()
add_custom_target(standins DEPENDS standin_d3d12 standin_dxgi standin_hook standin_start)
