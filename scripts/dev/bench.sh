# ./dev bench [ROW...]: measures the tool. What only this needs is unpacked into the cache.
# shellcheck shell=bash
# shellcheck disable=SC2154 # `cache` and `checkout` come from ./dev

need_bench_tools() {
  local tools=$cache/bench
  once bench-zstd "fetching zstd" unpack_package trixie zstd "$tools"
  once bench-valgrind "fetching Valgrind" unpack_package trixie valgrind "$tools"
  # Debian 13 has neither of these.
  once bench-gfxreconstruct "fetching GFXReconstruct from Debian 12" \
    unpack_package bookworm gfxreconstruct "$tools"
  once bench-renderdoc "fetching RenderDoc from Debian 12" \
    unpack_package bookworm librenderdoc "$tools"
  local package
  for package in libstb0 libxcb-keysyms1; do
    once "bench-$package" "fetching $package" unpack_package bookworm $package "$tools"
    export PEER_LIBRARIES=$tools/$package/usr/lib/x86_64-linux-gnu${PEER_LIBRARIES:+:$PEER_LIBRARIES}
  done
  # Debian's `valgrind` is a script that runs `valgrind.bin` from beside itself.
  export PATH=$tools/zstd/usr/bin:$tools/valgrind/usr/bin:$PATH
  export VALGRIND_LIB=$tools/valgrind/usr/libexec/valgrind
  export GFXRECONSTRUCT=$tools/gfxreconstruct/usr RENDERDOC=$tools/librenderdoc/usr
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
