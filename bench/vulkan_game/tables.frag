// Blends the eight textures of a draw's own set with what the pass before it drew.
#version 450

layout(push_constant) uniform Instance { vec4 tint; };
layout(set = 1, binding = 0) uniform texture2D layers[8];
layout(set = 2, binding = 0) uniform texture2D earlier;
layout(set = 2, binding = 1) uniform sampler linear;

layout(location = 0) in vec2 uv;
layout(location = 1) in float shade;
layout(location = 0) out vec4 colour;

#define READ(image) texture(sampler2D(image, linear), uv).rgb

void main() {
  vec3 sum = READ(layers[0]) + READ(layers[1]) + READ(layers[2]) + READ(layers[3]) +
             READ(layers[4]) + READ(layers[5]) + READ(layers[6]) + READ(layers[7]);
  colour = vec4(sum * 0.2 * tint.rgb * shade + READ(earlier) * 0.1, tint.a);
}
