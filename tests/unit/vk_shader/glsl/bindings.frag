#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(constant_id = 3) const int kLights = 2;
struct Light { vec3 place; float power; };
layout(set = 0, binding = 0) uniform Frame {
  mat4 view;
  layout(row_major) mat2x3 skew;
  Light lights[kLights * 2];
} frame;
layout(set = 0, binding = 1) uniform sampler2D maps[8];
layout(set = 0, binding = 2) uniform sampler2D never_named;
layout(set = 1, binding = 0) buffer OnlyRead { vec2 pairs[]; };
layout(set = 1, binding = 1) buffer AsFloats { float floats[]; };
layout(set = 1, binding = 1) buffer AsWords { uint words[]; };
layout(set = 1, binding = 2, r32ui) uniform uimage2D counts;
layout(set = 1, binding = 3, rgba8) uniform image2D canvases[];
layout(set = 2, binding = 0, input_attachment_index = 0) uniform subpassInput before;
layout(set = 2, binding = 1) uniform samplerBuffer texels;
layout(push_constant) uniform Push { layout(offset = 16) ivec3 chosen; } push;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(location = 2) out vec4 others[2];

vec4 look_up(sampler2D map) { return texture(map, uv); }

void main() {
  colour = frame.view * look_up(maps[5]) + look_up(maps[kLights]) + pairs[0].x + floats[1];
  words[0] = 1;
  imageAtomicAdd(counts, ivec2(0), 1u);
  imageStore(canvases[nonuniformEXT(push.chosen.x)], ivec2(0), colour);
  others[0] = subpassLoad(before) + texelFetch(texels, 0);
}
