#version 460
#extension GL_EXT_samplerless_texture_functions : require
layout(binding = 0) buffer Results { vec4 results[]; };
layout(binding = 1) uniform sampler2D combined;
layout(binding = 2) uniform texture2DArray layers;
layout(binding = 3) uniform samplerShadow compares;
layout(binding = 4, r32ui) uniform uimage2D canvas;
layout(binding = 5) uniform samplerBuffer texels;

void main() {
  results[0] = vec4(textureLod(combined, vec2(0.5), 0).x,
                    textureProjLod(combined, vec3(1.25, 0.25, 2), 0).x,
                    textureLodOffset(combined, vec2(0.125), 0, ivec2(3, 2)).x,
                    texelFetchOffset(combined, ivec2(1), 0, ivec2(-1, 2)).x);
  results[1] = textureGather(combined, vec2(0.5));
  results[2] = textureGatherOffsets(combined, vec2(0.25),
                                    ivec2[](ivec2(0), ivec2(3, 0), ivec2(0, 2), ivec2(1)));
  results[3] = textureGather(sampler2DArrayShadow(layers, compares), vec3(0.5, 0.5, 1), 23);
  results[4] = vec4(textureSize(layers, 0), texelFetch(layers, ivec3(1, 2, 1), 0).x);
  imageStore(canvas, ivec2(1, 2), uvec4(40));
  results[5] = vec4(imageAtomicAdd(canvas, ivec2(1, 2), 2u), imageLoad(canvas, ivec2(1, 2)).x,
                    texelFetch(texels, 7).x, textureSize(texels));
}
