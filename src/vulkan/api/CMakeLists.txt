add_layer(vk_api format)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_file(VULKAN_REGISTRY vk.xml PATHS /usr/local/share/vulkan/registry /usr/share/vulkan/registry
          REQUIRED)
set(grammar ${HEADERS_spirv}/spirv/unified1/spirv.core.grammar.json)
set(generator ${PROJECT_SOURCE_DIR}/generator/vulkan)
set(generated ${CMAKE_BINARY_DIR}/generated/vulkan/api)

file(GLOB templates CONFIGURE_DEPENDS ${generator}/templates/*.j2)
file(GLOB inputs CONFIGURE_DEPENDS ${generator}/*.*)
list(TRANSFORM templates REPLACE "^.*/(.*)\\.j2$" "${generated}/\\1" OUTPUT_VARIABLE outputs)

# The generator leaves an unchanged file alone, so a stamp records when it last ran.
add_custom_command(
  OUTPUT ${generated}/stamp
  BYPRODUCTS ${outputs}
  COMMAND Python3::Interpreter -B -m generator.vulkan ${VULKAN_REGISTRY} ${grammar} ${generated}
  COMMAND ${CMAKE_COMMAND} -E touch ${generated}/stamp
  DEPENDS ${inputs} ${templates} ${VULKAN_REGISTRY} ${grammar}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Generating the API from vk.xml"
  VERBATIM)
add_custom_target(vk_api_sources DEPENDS ${generated}/stamp)
add_dependencies(vk_api vk_api_sources)
target_sources(vk_api PRIVATE ${outputs})
