add_layer(api format)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
set(generator ${PROJECT_SOURCE_DIR}/generator)
set(generated ${CMAKE_BINARY_DIR}/generated/d3d12/api)

file(GLOB templates CONFIGURE_DEPENDS ${generator}/templates/*.j2)
file(GLOB inputs CONFIGURE_DEPENDS ${generator}/*.*)
list(TRANSFORM templates REPLACE "^.*/(.*)\\.j2$" "${generated}/\\1" OUTPUT_VARIABLE outputs)

# The generator leaves an unchanged file alone, so a stamp records when it last ran.
add_custom_command(
  OUTPUT ${generated}/stamp
  BYPRODUCTS ${outputs}
  COMMAND Python3::Interpreter -B -m generator ${DIRECTX_IDL_DIR}/d3d12.idl ${generated}
  COMMAND ${CMAKE_COMMAND} -E touch ${generated}/stamp
  DEPENDS ${inputs} ${templates} ${DIRECTX_IDL_DIR}/d3d12.idl
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Generating the API from d3d12.idl"
  VERBATIM)
add_custom_target(api_sources DEPENDS ${generated}/stamp)
add_dependencies(api api_sources)
target_sources(api PRIVATE ${outputs})
