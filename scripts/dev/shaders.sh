# ./dev shaders [FILE.hlsl...]: compiles HLSL to the bytecode that is committed beside it.
# shellcheck shell=bash
# shellcheck disable=SC2154 # `checkout` comes from ./dev

task_shaders() {
  need_newer_tool vkd3d-compiler libvkd3d-shader1 libtinfo6
  python3 "$checkout/scripts/compile_shaders.py" "$@"
}
