# Third-party code, as the targets dep::headers, dep::sqlite and dep::zstd. None of it is vendored.

set(FRAMEPROOF_SOURCES $ENV{FRAMEPROOF_SOURCES} CACHE PATH
    "The folder that holds cpp-httplib/, libzstd/ and sqlite3-amalgamation/")
include(CMakeDependentOption)
cmake_dependent_option(FRAMEPROOF_SELF_CONTAINED "Need no shared library on Linux but glibc" ON
                       "FRAMEPROOF_SOURCES;NOT FRAMEPROOF_TESTS" OFF)

# A cross build must not see the host's whole /usr/include, so both builds reach the header-only
# libraries through a folder of links.
set(linked_headers ${CMAKE_BINARY_DIR}/third-party)
file(MAKE_DIRECTORY ${linked_headers})
foreach(header directx/d3d12.idl dxguids/dxguids.h wsl/winadapter.h CLI/CLI.hpp dtl/dtl.hpp nlohmann/json.hpp
               spirv/unified1/spirv.hpp11 stb/stb_image_write.h toml++/toml.hpp vk_video/vulkan_video_codecs_common.h
               utf8cpp/utf8.h vulkan/vulkan_core.h xcb/xcb.h xxhash.h)
  string(REGEX MATCH "^[^/]+" top ${header})
  find_path(HEADERS_${top} ${header} PATHS /usr/local/include /usr/include REQUIRED)
  file(CREATE_LINK ${HEADERS_${top}}/${top} ${linked_headers}/${top} SYMBOLIC)
endforeach()
set(DIRECTX_IDL_DIR ${HEADERS_directx}/directx)

add_library(dep::headers INTERFACE IMPORTED)
target_include_directories(dep::headers INTERFACE ${linked_headers} ${linked_headers}/directx)

if(NOT WIN32)
  target_include_directories(dep::headers INTERFACE ${linked_headers}/wsl/stubs)
  find_package(zstd REQUIRED)
  if(FRAMEPROOF_SELF_CONTAINED)
    find_library(SQLite3_LIBRARY libsqlite3.a REQUIRED)
    add_library(dep::zstd ALIAS zstd::libzstd_static)
    add_link_options(-static-libstdc++ -static-libgcc)
  else()
    add_library(dep::zstd ALIAS zstd::libzstd_shared)
  endif()
  find_package(SQLite3 REQUIRED)
  add_library(dep::sqlite ALIAS SQLite::SQLite3)
  return()
endif()

# Debian has no mingw-w64 builds of these two, so they are compiled from their sources.
set(sqlite_dir ${FRAMEPROOF_SOURCES}/sqlite3-amalgamation)
set(zstd_dir ${FRAMEPROOF_SOURCES}/libzstd/lib)
if(NOT EXISTS ${sqlite_dir}/sqlite3.c OR NOT EXISTS ${zstd_dir}/zstd.h)
  message(FATAL_ERROR "Set FRAMEPROOF_SOURCES to a folder with sqlite3-amalgamation/sqlite3.c and "
                      "libzstd/lib/zstd.h; docs/building.md says how.")
endif()

add_library(sqlite STATIC ${sqlite_dir}/sqlite3.c)
target_include_directories(sqlite SYSTEM PUBLIC ${sqlite_dir})
target_compile_definitions(sqlite PRIVATE SQLITE_OMIT_LOAD_EXTENSION SQLITE_ENABLE_MATH_FUNCTIONS)
target_compile_options(sqlite PRIVATE -w -O1)
add_library(dep::sqlite ALIAS sqlite)

file(GLOB zstd_sources ${zstd_dir}/common/*.c ${zstd_dir}/compress/*.c ${zstd_dir}/decompress/*.c)
add_library(zstd STATIC ${zstd_sources})
target_include_directories(zstd SYSTEM PUBLIC ${zstd_dir})
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM ZSTD_NO_INLINE)
target_compile_options(zstd PRIVATE -w)
add_library(dep::zstd ALIAS zstd)
