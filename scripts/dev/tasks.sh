# The commands of ./dev. Each runs on Debian 13 with the packages installed.
# shellcheck shell=bash
# shellcheck disable=SC2154 # `cache` and `checkout` come from ./dev

export FRAMEPROOF_SOURCES=$cache/sources
export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$checkout CCACHE_NOHASHDIR=1
export CCACHE_SLOPPINESS=pch_defines,time_macros
export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
export PATH=$checkout/build/linux/bin:$PATH

# Huge pages save the compilers and clang-tidy up to a tenth of their time.
huge_pages=GLIBC_TUNABLES=glibc.malloc.hugetlb=1

configure() {
  need_library_sources
  [[ -e $checkout/build/$1/build.ninja ]] || (cd "$checkout" && cmake --preset "$1" >/dev/null)
}

# build_presets TARGET PRESET...: an empty TARGET is each preset's own. Two presets are built at a
# time, so that no core is idle while one links, or has a single batch to compile. The second only
# gets the idle time, since compilers that share a core take a sixth longer.
build_presets() {
  local target=$1 preset
  shift
  for preset; do configure "$preset"; done
  say "building $*"
  # shellcheck disable=SC2016 # xargs sets `lane`
  (cd "$checkout" && printf '%s\n' "$@" | xargs -P 2 --process-slot-var=lane -I {} \
    sh -c 'nice -n $((lane * 19)) "$@"' sh env "$huge_pages" NINJA_STATUS='{} [%f/%t] ' \
    cmake --build --preset {} --parallel "$(nproc)" ${target:+--target "$target"}) || exit 1
}

task_build() {
  (($#)) || set -- linux windows
  build_presets '' "$@"
}

task_exec() {
  start_wine
  "$@"
}

task_demo() {
  build_presets product linux windows
  start_wine
  mkdir -p "$checkout/build/demo"
  cd "$checkout/build/demo" || exit
  show() {
    printf '\n$ %s\n' "$*"
    "$@"
  }
  show frameproof capture -o particles.frame --frame 60 --quit -- \
    ../windows/bin/particles.exe --step 0.05
  show frameproof passes particles.frame
  show frameproof export particles.frame --all -o images
  show frameproof verify particles.frame
  say "the capture and its images are in $PWD"
}

# unit_tests PRESET: none of them may skip, since ./dev gives them all that they need.
unit_tests() {
  local results=$checkout/build/$1/results.xml
  ctest --preset "$1" --parallel "$(nproc)" --progress --output-junit "$results" || return
  if grep -q '<skipped' "$results"; then
    say "a unit test was skipped; see above"
    return 1
  fi
}

task_test() {
  local failed=0
  if (($#)); then task_build; else task_build windows linux sanitize threads; fi
  need_outside_programs
  need_outside_suites
  need_npm_packages
  need_older_glibc
  cd "$checkout" || exit
  # The lists in tests/skips are lavapipe's, so it is the driver unless another is named.
  [[ -v VK_DRIVER_FILES || -v VK_ICD_FILENAMES ]] ||
    export VK_DRIVER_FILES=/usr/share/vulkan/icd.d/lvp_icd.json
  # These two cut a program's start to a quarter; docs/testing.md says how.
  export WINE_D3D_CONFIG=${WINE_D3D_CONFIG-renderer=vulkan} VKD3D_CONFIG=${VKD3D_CONFIG-virtual_heaps}
  start_wine
  if (($# == 0)); then
    # The unit tests replay this on Debian's libvkd3d, under the sanitizers.
    local capture=$checkout/build/sanitize/particles.frame
    frameproof capture -o "$capture" --frame 20 --quit -- \
      build/windows/bin/particles.exe --size 320x180 --step 0.05 || failed=1
    FRAMEPROOF_TEST_CAPTURE=$capture unit_tests sanitize || failed=1
    unit_tests threads || failed=1
  fi
  # Each worker takes a stretch of the tests, so that few fixtures are made twice.
  python3 -m pytest -q --numprocesses "$(nproc)" --dist worksteal "$@" || failed=1
  (($#)) || test_viewer || failed=1
  return $failed
}

# build_wheel FOLDER: from a copy, since setuptools leaves its files beside the sources.
build_wheel() {
  local copy=$checkout/build/wheel
  rm -rf "$copy"
  cp -r "$checkout/python" "$copy"
  cp "$checkout/LICENSE" "$checkout/docs/python.md" "$copy"
  python3 -m build --wheel --no-isolation --outdir "$1" "$copy" >/dev/null
}

task_package() {
  local preset packages=$checkout/build/packages
  [[ $* == '' || $* == --check ]] || die "package takes only --check"
  build_presets product linux windows
  build_presets scenes windows
  rm -rf "$packages"
  for preset in linux windows; do
    cpack --config "$checkout/build/$preset/CPackConfig.cmake" -B "$packages" >/dev/null
  done
  rm -r "$packages/_CPack_Packages"
  build_wheel "$packages"
  ls -1 "$packages"/*
  (($#)) || return 0
  need_windows_vulkan
  start_wine
  python3 -m pytest -q "$checkout/tests/system/check_packages.py"
}

task_conformance() {
  task_build
  need_outside_suites
  start_wine
  PYTHONPATH=$checkout/scripts python3 -m conformance "$@"
}
