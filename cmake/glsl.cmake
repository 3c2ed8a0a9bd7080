# Compiles GLSL to SPIR-V as the project is built.
find_program(GLSLANG glslang REQUIRED)

# embed_glsl(TARGET FILE... [OPTIONS FLAG...]): lets TARGET include "spirv/NAME.STAGE.h" for each
# NAME.STAGE, such as blur.comp. It holds an array of words, here `blur_comp`.
function(embed_glsl target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" OPTIONS)
  set(include_dir ${CMAKE_CURRENT_BINARY_DIR}/${target}-spirv)
  file(MAKE_DIRECTORY ${include_dir}/spirv)
  # Otherwise making a header, as the linter does, first builds every library that TARGET links.
  set(CMAKE_ADD_CUSTOM_COMMAND_DEPENDS_EXPLICIT_ONLY ON)
  foreach(source ${given_UNPARSED_ARGUMENTS})
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME name)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${name} array)
    set(header ${include_dir}/spirv/${name}.h)
    # It runs beside the source, so that no path of the checkout gets into the shader.
    add_custom_command(
      OUTPUT ${header}
      COMMAND ${GLSLANG} --quiet -V ${given_OPTIONS} --vn ${array} -o ${header} ${name}
      DEPENDS ${source}
      WORKING_DIRECTORY ${folder}
      COMMENT "Compiling ${name}"
      VERBATIM)
    target_sources(${target} PRIVATE ${header})
  endforeach()
  target_include_directories(${target} PRIVATE ${include_dir})
endfunction()
