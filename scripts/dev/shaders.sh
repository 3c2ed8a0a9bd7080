# ./dev shaders [FILE.hlsl...]: compiles HLSL to the bytecode that is committed beside it.
# shellcheck shell=bash
# shellcheck disable=SC2154 # `checkout` comes from ./dev

task_shaders() {
  need_npm_packages
  build_presets compile_hlsl windows
  start_wine
  python3 "$checkout/scripts/compile_shaders.py" "$@"
}
