// The game's other way to shade: its textures come from one large array, and its lights from a
// dispatch before each pass.
#version 450
#extension GL_EXT_nonuniform_qualifier : require

layout(push_constant) uniform Instance { vec4 tint; uint first_layer; };
layout(set = 1, binding = 0) uniform texture2D layers[];
layout(set = 2, binding = 0) uniform texture2D earlier;
layout(set = 2, binding = 1) uniform sampler linear;
layout(set = 2, binding = 2) readonly buffer Lights { vec4 lit[]; };

layout(location = 0) in vec2 uv;
layout(location = 1) in float shade;
layout(location = 0) out vec4 colour;

#define READ(image) texture(sampler2D(image, linear), uv).rgb

void main() {
  vec3 sum = vec3(0);
  for (uint layer = 0; layer < 8; ++layer) sum += READ(layers[first_layer + layer]);
  vec3 light = lit[uint(gl_FragCoord.x) % 64].rgb * shade;
  colour = vec4(sum * 0.2 * tint.rgb * light + READ(earlier) * 0.1, tint.a);
}
