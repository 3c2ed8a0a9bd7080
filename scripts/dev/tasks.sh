# The commands of ./dev. Each runs on Debian 13 with the packages installed.
# shellcheck shell=bash
# shellcheck disable=SC2154 # `cache` and `checkout` come from ./dev

export FRAMEPROOF_SOURCES=$cache/sources
export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$checkout CCACHE_NOHASHDIR=1
export CCACHE_SLOPPINESS=pch_defines,time_macros
export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
export PATH=$checkout/build/linux/bin:$PATH

configure() {
  need_library_sources
  [[ -e $checkout/build/$1/build.ninja ]] || (cd "$checkout" && cmake --preset "$1" >/dev/null)
}

task_build() {
  local preset
  (($#)) || set -- linux windows
  for preset; do
    say "building $preset"
    configure "$preset"
    (cd "$checkout" && cmake --build --preset "$preset")
  done
}

task_exec() {
  start_wine
  "$@"
}

task_demo() {
  task_build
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

task_test() {
  local failed=0
  task_build linux windows
  need_outside_programs
  need_outside_suites
  cd "$checkout" || exit
  (($#)) || task_build sanitize threads
  start_wine
  if (($# == 0)); then
    # The unit tests replay this on Debian's libvkd3d, under the sanitizers.
    local capture=$checkout/build/sanitize/particles.frame
    frameproof capture -o "$capture" --frame 20 --quit -- \
      build/windows/bin/particles.exe --size 320x180 --step 0.05 || failed=1
    FRAMEPROOF_TEST_CAPTURE=$capture ctest --preset sanitize --parallel "$(nproc)" --progress || failed=1
    ctest --preset threads || failed=1
  fi
  python3 -m pytest -q --numprocesses "$(nproc)" "$@" || failed=1
  (($#)) || test_viewer || failed=1
  return $failed
}

task_package() {
  local preset packages=$checkout/build/packages
  [[ $* == '' || $* == --check ]] || die "package takes only --check"
  task_build
  rm -rf "$packages"
  for preset in linux windows; do
    cpack --config "$checkout/build/$preset/CPackConfig.cmake" -B "$packages" >/dev/null
  done
  rm -r "$packages/_CPack_Packages"
  ls -1 "$packages"/*
  (($#)) || return 0
  start_wine
  python3 -m pytest -q "$checkout/tests/system/check_packages.py"
}

task_conformance() {
  task_build
  need_outside_suites
  start_wine
  PYTHONPATH=$checkout/scripts python3 -m conformance "$@"
}
