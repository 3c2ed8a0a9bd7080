#version 460
#extension GL_EXT_shader_realtime_clock : require
layout(binding = 0) buffer Results { uint is_timed; uvec2 time; };
void main() {
  time = uvec2(5);
  if (is_timed != 0) time = clockRealtime2x32EXT();
}
