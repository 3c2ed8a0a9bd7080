# ./dev fuzz [--seconds N] [DECODER...]: runs libFuzzer on the decoders of bytes from elsewhere.
# shellcheck shell=bash
# shellcheck disable=SC2154 # `cache` and `checkout` come from ./dev

# seed_corpus FOLDER: from the committed captures, the tests' shaders and the manual's rules.
seed_corpus() {
  mkdir -p "$1"/{shaders,programs,spirv,rules}
  "$checkout/build/fuzz/bin/fuzz_seeds" "$1" "$checkout"/tests/compatibility/*/*.frame
  cp "$checkout"/tests/unit/shader/*.dxbc "$1/shaders"
  cp "$checkout"/tests/{unit/shader,programs}/*.dxbc "$checkout"/samples/*/shaders/*.dxbc "$1/programs"
  local source
  for source in "$checkout"/tests/unit/vk_shader/*/*; do
    glslang --quiet -V -g --target-env vulkan1.2 -o "$1/spirv/${source##*/}" "$source"
  done
  sed -n 's/^    //p' "$checkout/docs/edits.md" | split --lines=1 - "$1/rules/line-"
}

task_fuzz() {
  local seconds=60 decoder failed=0 corpus=$cache/fuzz build=$checkout/build/fuzz
  if [[ ${1:-} == --seconds ]]; then
    [[ ${2:-} =~ ^[1-9][0-9]*$ ]] || die "--seconds takes a whole number, as in: --seconds 600"
    seconds=$2
    shift 2
  fi
  local all=(calls spool vulkan shaders programs spirv markers rules)
  (($#)) || set -- "${all[@]}"
  for decoder; do
    [[ " ${all[*]} " == *" $decoder "* ]] ||
      die "'$decoder' is not a decoder; use one of: ${all[*]}"
  done
  dpkg-query -W clang libclang-rt-dev llvm &>/dev/null ||
    once fuzz-packages "installing Clang and libFuzzer" apt_install clang libclang-rt-dev llvm
  task_build fuzz
  seed_corpus "$corpus"
  for decoder; do
    say "fuzzing $decoder for $seconds s"
    # Sealing flushes its file, which a disk is slow to do.
    FUZZ_DECODER=$decoder TMPDIR=/dev/shm "$build/bin/fuzzer" "$corpus/$decoder" -verbosity=0 \
      -max_total_time="$seconds" -max_len=65536 -timeout=10 -rss_limit_mb=2048 \
      -print_funcs=0 -print_final_stats=1 -artifact_prefix="$build/$decoder-" || failed=1
  done
  return $failed
}
