# What `cmake --install` and the packages hold. docs/installing.md describes the result.
if(POLICY CMP0177)
  cmake_policy(SET CMP0177 NEW)
endif()

# The Linux build installs the Windows half too, and only it can run to print the man page.
set(FRAMEPROOF_OTHER_BUILD "" CACHE PATH "The other system's build, if it is not beside this one")
if(FRAMEPROOF_OTHER_BUILD)
  set(other ${FRAMEPROOF_OTHER_BUILD}/bin)
elseif(WIN32)
  set(other ${CMAKE_BINARY_DIR}/../linux/bin)
else()
  set(other ${CMAKE_BINARY_DIR}/../windows/bin)
endif()
install(CODE "
  if(NOT EXISTS [[${other}/frameproof]] AND NOT EXISTS [[${other}/frameproof.exe]])
    message(FATAL_ERROR \"Build both presets first: linux and windows.\")
  endif()")

if(WIN32)
  set(printer ${other}/frameproof)
  set(docs .)
  install(TARGETS frameproof DESTINATION .)
  install(TARGETS standin_d3d12 standin_dxgi standin_hook standin_start vulkan_layer
          DESTINATION standins)
  install(TARGETS particles DESTINATION sample)
  if(TARGET scenes)
    install(TARGETS scenes DESTINATION sample)
  endif()
else()
  set(printer $<TARGET_FILE:frameproof>)
  set(docs share/doc/frameproof)
  install(TARGETS frameproof DESTINATION bin)
  install(TARGETS standin vulkan_layer DESTINATION lib/frameproof)
  install(FILES ${other}/frameproof.exe DESTINATION lib/frameproof/windows)
  install(FILES ${other}/standins/d3d12.dll ${other}/standins/dxgi.dll
                ${other}/standins/frameproof-hook.dll ${other}/standins/frameproof-start.exe
          DESTINATION lib/frameproof/windows/standins)
  install(PROGRAMS ${other}/particles.exe ${other}/scenes.exe DESTINATION share/frameproof/sample)
  install(FILES LICENSE DESTINATION ${docs} RENAME copyright)
endif()
install(FILES README.md CONTRIBUTING.md LICENSE DESTINATION ${docs})
install(DIRECTORY docs DESTINATION ${docs})

# install_printed(FILE WORD...): installs what `frameproof WORD...` prints as FILE.
function(install_printed file)
  cmake_path(GET file PARENT_PATH folder)
  cmake_path(GET file FILENAME name)
  list(JOIN ARGN " " words)
  install(CODE "execute_process(COMMAND [[${printer}]] ${words} COMMAND_ERROR_IS_FATAL ANY
                                OUTPUT_FILE [[${CMAKE_BINARY_DIR}/printed/${name}]])")
  install(FILES ${CMAKE_BINARY_DIR}/printed/${name} DESTINATION ${folder})
endfunction()
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/printed)
install_printed(share/man/man1/frameproof.1 manual)
install_printed(share/bash-completion/completions/frameproof completions bash)
install_printed(share/zsh/vendor-completions/_frameproof completions zsh)
install_printed(share/fish/vendor_completions.d/frameproof.fish completions fish)
install_printed(share/powershell/frameproof.ps1 completions powershell)

# find_package(Frameproof) gives Frameproof::header.
include(CMakePackageConfigHelpers)
add_library(header INTERFACE)
target_include_directories(header INTERFACE $<INSTALL_INTERFACE:include>)
target_link_libraries(header INTERFACE $<$<PLATFORM_ID:Linux>:dl>)
install(DIRECTORY include DESTINATION .)
install(TARGETS header EXPORT FrameproofConfig)
install(EXPORT FrameproofConfig NAMESPACE Frameproof:: DESTINATION share/cmake/Frameproof)
write_basic_package_version_file(FrameproofConfigVersion.cmake COMPATIBILITY AnyNewerVersion
                                 ARCH_INDEPENDENT)
install(FILES ${CMAKE_BINARY_DIR}/FrameproofConfigVersion.cmake DESTINATION share/cmake/Frameproof)

# The licences of what is linked in, as Debian states them, and the texts that they refer to.
foreach(licence CLI11:libcli11-dev cpp-httplib:libcpp-httplib-dev DirectX-Headers:directx-headers-dev
                dtl:libdtl-dev GCC-runtime:gcc-14-base mingw-w64:mingw-w64-common nlohmann-json:nlohmann-json3-dev
                SPIRV-Headers:spirv-headers Vulkan-Headers:libvulkan-dev
                SQLite:libsqlite3-dev stb:libstb-dev tomlplusplus:libtomlplusplus-dev
                utfcpp:libutfcpp-dev xxHash:libxxhash-dev zstd:libzstd-dev)
  string(REGEX MATCH "(.*):(.*)" _ ${licence})
  install(FILES /usr/share/doc/${CMAKE_MATCH_2}/copyright DESTINATION ${docs}/licences
          RENAME ${CMAKE_MATCH_1}.txt)
endforeach()
foreach(licence Apache-2.0 GPL-3)
  install(FILES /usr/share/common-licenses/${licence} DESTINATION ${docs}/licences RENAME ${licence}.txt)
endforeach()
install(FILES ${CMAKE_BINARY_DIR}/viewer/node_modules/preact/LICENSE DESTINATION ${docs}/licences
        RENAME Preact.txt)

set(CPACK_PACKAGE_NAME frameproof)
set(CPACK_PACKAGE_CONTACT "The Frameproof contributors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "frame debugger for Direct3D 12 and Vulkan")
set(CPACK_PACKAGE_DESCRIPTION
    "Records a frame of an unmodified program into one SQLite file, shows it with\nno GPU, and replays it on any runtime to find where that departs from it.")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
  set(CPACK_SYSTEM_NAME windows-x64)
else()
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_SYSTEM_NAME linux-x64)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "wine (>= 10), wine64 (>= 10), libvulkan1, mesa-vulkan-drivers | vulkan-icd")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libvkd3d1, sqlite3")
endif()
include(CPack)
