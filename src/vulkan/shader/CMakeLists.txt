add_layer(vk_shader ir)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
set(grammars ${HEADERS_spirv}/spirv/unified1)
set(tables ${CMAKE_BINARY_DIR}/generated/vulkan/shader/grammar_tables.h)
file(GLOB inputs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/generator/spirv/*.py)

add_custom_command(
  OUTPUT ${tables}
  COMMAND Python3::Interpreter -B -m generator.spirv ${grammars} ${tables}
  DEPENDS ${inputs} ${grammars}/spirv.core.grammar.json
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Generating the tables of SPIR-V"
  VERBATIM)
target_sources(vk_shader PRIVATE ${tables})
