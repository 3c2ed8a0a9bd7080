# ./dev bench [ROW...]: measures the tool. What only this needs is unpacked into the cache.
# shellcheck shell=bash
# shellcheck disable=SC2154 # `cache` and `checkout` come from ./dev

need_bench_tools() {
  local tools=$cache/bench
  once bench-zstd "fetching zstd" unpack_package trixie zstd "$tools"
  once bench-valgrind "fetching Valgrind" unpack_package trixie valgrind "$tools"
  # Debian 13 does not have it.
  once bench-gfxreconstruct "fetching GFXReconstruct from Debian 12" \
    unpack_package bookworm gfxreconstruct "$tools"
  # Debian's `valgrind` is a script that runs `valgrind.bin` from beside itself.
  export PATH=$tools/zstd/usr/bin:$tools/valgrind/usr/bin:$PATH
  export VALGRIND_LIB=$tools/valgrind/usr/libexec/valgrind
  export GFXRECONSTRUCT=$tools/gfxreconstruct/usr
}

task_bench() {
  local preset
  task_build
  for preset in linux windows; do cmake --build "$checkout/build/$preset" --target bench; done
  need_bench_tools
  need_npm_packages
  start_wine
  PYTHONPATH=$checkout/scripts python3 -m bench "$@"
}
