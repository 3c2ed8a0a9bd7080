# A d3d12.dll that passes all on to the system's, and fails on request.
add_library(faulty_runtime MODULE faulty_runtime.cpp failing_calls.cpp spoiled_draws.cpp
            debug_layer.cpp stricter_rules.cpp wrong_calls.cpp wrong_samplers.cpp exports.def)
target_link_libraries(faulty_runtime PRIVATE project_options)
target_compile_options(faulty_runtime PRIVATE -Og)
set_target_properties(faulty_runtime PROPERTIES PREFIX "" OUTPUT_NAME d3d12
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/faulty-runtime)
