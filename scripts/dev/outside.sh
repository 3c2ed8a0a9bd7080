# Builds Direct3D programs and test suites that others wrote, from Debian's source packages.
# shellcheck shell=bash
# shellcheck disable=SC2154 # `cache` and `checkout` come from ./dev

windows_cc=x86_64-w64-mingw32-gcc-posix

# build_imgui_example FOLDER VERSION: the example for that version of Direct3D.
build_imgui_example() {
  local source=$cache/sources/imgui example=example_win32_directx$2
  in_empty_folder "$cache/outside/$1"
  x86_64-w64-mingw32-g++-posix -w -static -DUNICODE -D_UNICODE -DImTextureID=ImU64 \
    -I"$source" -I"$source/backends" -o "$example.exe" \
    "$source"/{"examples/$example/main",backends/imgui_impl_{"dx$2",win32}}.cpp \
    "$source"/imgui*.cpp -l"d3d$2" -ld3dcompiler -ldxgi -ldwmapi -lgdi32
}

# vkd3d_cc ARGS...: compiles in the current folder as vkd3d's "crosstest" target does.
vkd3d_cc() {
  local include=$cache/sources/vkd3d/include idl
  mkdir include
  echo '#define HAVE_SYNC_ADD_AND_FETCH 1' >include/config.h # All that it needs from configure.
  for idl in "$include"/vkd3d_d*.idl; do
    x86_64-w64-mingw32-widl -h -I"$include" -o "include/$(basename "$idl" .idl).h" "$idl"
  done
  # -fpermissive: this C is older than GCC 14, which made errors of several warnings.
  "$windows_cc" -w -fpermissive -static -municode -Iinclude -I"$include" -I"$include/private" \
    "$@" -ld3d12 -ldxgi -lgdi32
  rm -r include
}

build_gears() {
  in_empty_folder "$cache/outside/gears"
  vkd3d_cc -o gears.exe "$cache/sources/vkd3d/demos/gears.c"
}

# All are unmodified. They are in imgui, imgui-d3d11 and gears, under $FRAMEPROOF_OUTSIDE.
need_outside_programs() {
  need_sources imgui vkd3d
  once outside-imgui "building Dear ImGui's Direct3D 12 example" build_imgui_example imgui 12
  once outside-imgui-d3d11 "building Dear ImGui's Direct3D 11 example" \
    build_imgui_example imgui-d3d11 11
  once outside-gears "building vkd3d's gears demo" build_gears
  export FRAMEPROOF_OUTSIDE=$cache/outside
}

# copy_selectable SUITE.c LIST: copies a suite here so that it runs only the test that $SUITE_TEST
# names (all of them if that is unset), and writes the names to LIST. No line changes its number.
# Wine's suites have no filter, and vkd3d's takes every name that contains the one given.
copy_selectable() {
  local copy guard='if (!getenv("SUITE_TEST") || !strcmp(getenv("SUITE_TEST"),'
  copy=$(basename "$1")
  sed -E "/^START_TEST/,\$ {
    s/^ +(test_\w+)\(\);/$guard \"\1\")) &/
    s/^ +(run|queue)_test\((\w+)\);/$guard \"\2\")) &/
    /^ +queue_for_each_[^;]*\$/N
    s/^ +queue_for_each_\w+\([^;]*\b(test_\w+)\);/$guard \"\1\")) &/
    s/^ +run_on_(\w+)\((\w+)\);/$guard \"\2.\1\")) &/
  }" "$1" >"$copy"
  grep -oP '"SUITE_TEST"\), "\K[^"]+' "$copy" >"$2"
}

build_vkd3d_suite() {
  local tests=$cache/sources/vkd3d/tests
  in_empty_folder "$cache/outside/suites/vkd3d"
  copy_selectable "$tests/d3d12.c" d3d12.tests
  # Debian defines this function only for Linux. On Windows, the others of its kind return false.
  vkd3d_cc -I"$tests" '-Dis_mesa_llvmpipe_device(device)=false' -o d3d12.exe d3d12.c
}

# wine_suite_cc DLL ARGS...: compiles Wine's tests of that DLL in the current folder. mingw-w64's
# headers serve for all but a few of Wine's, which spares configuring Wine.
wine_suite_cc() {
  local source=$cache/sources/wine dll=$1
  shift
  # mingw-w64 lacks the function behind the tests' messages.
  printf '%s\n' '#include <string.h>' \
    'const char *__wine_dbg_strdup(const char *text) { return strdup(text); }' >debug.c
  copy_selectable "$source/dlls/$dll/tests/$dll.c" "${dll}_test.tests"
  "$windows_cc" -w -static -DSTANDALONE -DWIDL_C_INLINE_WRAPPERS -DDECLSPEC_EXPORT= \
    -idirafter "$source/include" -o "${dll}_test.exe" "$dll.c" debug.c "$@" -ldxgi -lgdi32 -lntdll
}

build_wine_suites() {
  local dll
  in_empty_folder "$cache/outside/suites/wine"
  # mingw-w64 lacks this import library.
  printf '%s\n' 'LIBRARY d3d10_1.dll' EXPORTS D3D10CreateDevice1 >d3d10_1.def
  x86_64-w64-mingw32-dlltool -d d3d10_1.def -l libd3d10_1.a
  for dll in d3d12 dxgi; do wine_suite_cc $dll libd3d10_1.a -ld3d12; done
}

build_wine_d3d11_suite() {
  in_empty_folder "$cache/outside/wine-d3d11"
  wine_suite_cc d3d11 -Ddebugstr_w=wine_dbgstr_w -ld3d11 -ld3dcompiler
}

# In $FRAMEPROOF_OUTSIDE/suites: vkd3d/d3d12.exe, wine/d3d12_test.exe and wine/dxgi_test.exe.
# Beside each NAME.exe, NAME.tests lists the values that SUITE_TEST can take.
# $FRAMEPROOF_OUTSIDE/wine-d3d11/d3d11_test.exe is for DXVK and the Vulkan layer.
need_outside_suites() {
  need_sources vkd3d wine
  once outside-vkd3d-suite "building vkd3d's Direct3D 12 tests" build_vkd3d_suite
  once outside-wine-suites "building Wine's d3d12 and dxgi tests" build_wine_suites
  once outside-wine-d3d11-suite "building Wine's d3d11 tests" build_wine_d3d11_suite
  export FRAMEPROOF_OUTSIDE=$cache/outside
}

# Wine's own vulkan-1.dll loads no layers, so Khronos's stands above it. That ignores its variables
# in an elevated process, as each is under Wine, unless it is built for tests as here.
build_windows_vulkan() {
  local loader=build/source cube=$cache/sources/vulkan-tools/cube
  in_empty_folder "$cache/outside/windows-vulkan"
  mkdir build
  cp -r "$cache/sources/vulkan-loader" $loader
  mkdir $loader/loader/generated # Debian leaves those files out.
  python3 $loader/scripts/generate_source.py $loader/vulkan-headers/registry
  cmake -G Ninja -S $loader/vulkan-headers -B build/headers -DVULKAN_HEADERS_ENABLE_MODULE=OFF
  cmake --install build/headers --prefix "$PWD/build/prefix"
  cmake -G Ninja -S $loader -B build/loader --toolchain "$checkout/cmake/mingw-w64.cmake" \
    -DCMAKE_PREFIX_PATH="$PWD/build/prefix" -DUSE_GAS=ON -DLOADER_USE_UNSAFE_FILE_SEARCH=ON
  cmake --build build/loader
  mv build/loader/loader/vulkan-1.dll .
  "$windows_cc" -w -static -mwindows -DWIN32 -DVK_USE_PLATFORM_WIN32_KHR \
    -Ibuild/prefix/include -I"$cache/sources/vulkan-volk" -o vkcube.exe "$cube/cube.c"
  rm -r build
}

# In $FRAMEPROOF_OUTSIDE/windows-vulkan: vkcube.exe, and Khronos's loader as vulkan-1.dll.
need_windows_vulkan() {
  need_sources vulkan-loader vulkan-tools vulkan-volk
  once outside-windows-vulkan "building Khronos's loader and vkcube for Windows" build_windows_vulkan
  export FRAMEPROOF_OUTSIDE=$cache/outside
}
