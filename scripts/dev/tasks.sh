# The commands of ./dev. Each runs on Debian 13 with the packages installed.
# shellcheck shell=bash
# shellcheck disable=SC2154 # `cache` and `checkout` come from ./dev

export FRAMEPROOF_SOURCES=$cache/sources
export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$checkout CCACHE_NOHASHDIR=1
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
