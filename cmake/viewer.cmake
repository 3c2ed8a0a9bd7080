# Bundles the viewer's page with esbuild, and finds the HTTP server that serves it.

# embed_viewer(FILE.cpp): puts the bundle where that file's `.incbin` lines look for it.
function(embed_viewer source)
  find_program(NPM npm REQUIRED)
  set(viewer ${PROJECT_SOURCE_DIR}/viewer)
  set(folder ${CMAKE_BINARY_DIR}/viewer)
  set(CMAKE_ADD_CUSTOM_COMMAND_DEPENDS_EXPLICIT_ONLY ON)
  file(MAKE_DIRECTORY ${folder})

  # Each build has its own Preact and esbuild, and none of the tools that only check the code.
  set(manifests ${viewer}/package.json ${viewer}/package-lock.json ${viewer}/.npmrc)
  add_custom_command(
    OUTPUT ${folder}/installed
    COMMAND ${CMAKE_COMMAND} -E copy ${manifests} .
    COMMAND ${NPM} ci --omit=dev --prefer-offline --loglevel=error
    COMMAND ${CMAKE_COMMAND} -E touch installed
    DEPENDS ${manifests}
    WORKING_DIRECTORY ${folder}
    COMMENT "Installing the viewer's packages"
    VERBATIM)

  file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ${viewer}/src/*)
  set(bundle index.html icon.svg viewer.js viewer.css)
  list(TRANSFORM bundle PREPEND ${folder}/bundle/)
  add_custom_command(
    OUTPUT ${bundle}
    COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${folder}/node_modules
            ${folder}/node_modules/.bin/esbuild viewer=src/main.tsx viewer=src/style/all.css
            index=src/index.html icon=src/icon.svg --loader:.html=copy --loader:.svg=copy --bundle
            --minify --target=es2022 --log-level=warning --outdir=${folder}/bundle
    COMMAND ${CMAKE_COMMAND} -E touch ${bundle}
    DEPENDS ${folder}/installed ${inputs} ${viewer}/tsconfig.json
    WORKING_DIRECTORY ${viewer}
    COMMENT "Bundling the viewer"
    VERBATIM)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${bundle}"
                              COMPILE_OPTIONS -Wa,-I${folder}/bundle)
endfunction()

# link_httplib(TARGET): Debian's cpp-httplib is a shared library, so a program that must need none
# takes the one header of its source package.
function(link_httplib target)
  if(NOT WIN32 AND NOT FRAMEPROOF_SELF_CONTAINED)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
    # Its pool of threads is inline, and calls OpenSSL where the library was built with that.
    find_package(OpenSSL QUIET)
    target_link_libraries(${target} PRIVATE PkgConfig::httplib $<TARGET_NAME_IF_EXISTS:OpenSSL::Crypto>)
    return()
  endif()
  set(folder ${FRAMEPROOF_SOURCES}/cpp-httplib)
  if(NOT EXISTS ${folder}/httplib.h)
    message(FATAL_ERROR "Set FRAMEPROOF_SOURCES to a folder with cpp-httplib/httplib.h; "
                        "docs/building.md says how.")
  endif()
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
  if(WIN32)
    target_link_libraries(${target} PRIVATE ws2_32)
  endif()
endfunction()
