// Places a small mesh, as game.hlsl does.
#version 450

layout(set = 0, binding = 0) uniform Object {
  vec4 place;  // xy: centre, z: depth, w: size
  vec4 turn;   // A 2x2 matrix.
  vec4 light;
  vec4 window;  // Scale and offset of the texture coordinates.
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normal;
layout(location = 2) in vec2 given_uv;
layout(location = 0) out vec2 uv;
layout(location = 1) out float shade;

void main() {
  vec2 turned = vec2(dot(turn.xy, position.xy), dot(turn.zw, position.xy));
  gl_Position = vec4(place.xy + turned * place.w, place.z + position.z * 0.01, 1);
  uv = given_uv * window.xy + window.zw;
  shade = 0.6 + 0.4 * clamp(dot(normal.xyz, light.xyz), 0, 1);
}
