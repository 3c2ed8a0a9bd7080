# How a folder becomes a target.

# folder_sources(OUT FOLDER): its .cpp files, less those named for the other system.
function(folder_sources out folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "_linux(_test)?\\.cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "_windows(_test)?\\.cpp$")
  endif()
  set(${out} ${sources} PARENT_SCOPE)
endfunction()

# compile_in_batches(TARGET): compiles its files in even batches, so that the headers and templates
# that they share are compiled once a batch. The size bounds the wait after a change to one file.
# A file that has options of its own is compiled alone.
function(compile_in_batches target)
  set(most_files 20)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.(c|cpp)$")
  list(LENGTH sources files)
  math(EXPR batches "(${files} + ${most_files} - 1) / ${most_files}")
  math(EXPR size "(${files} + ${batches} - 1) / ${batches}")
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${size})
endfunction()

# add_precompiled(NAME HEADER): the layers that follow start with HEADER, which is compiled once.
macro(add_precompiled name header)
  file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/precompiled.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_BINARY_DIR}/precompiled.cpp)
  target_link_libraries(${name} PRIVATE project_options)
  target_precompile_headers(${name} PRIVATE ${header})
  set(precompiled_target ${name})
endmacro()

# add_layer(NAME USES...): the current folder as a library that may call only into USES.
function(add_layer name)
  folder_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC project_options ${ARGN})
  compile_in_batches(${name})
  if(precompiled_target)
    target_precompile_headers(${name} REUSE_FROM ${precompiled_target})
  endif()
endfunction()
