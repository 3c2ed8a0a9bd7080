#version 460
layout(location = 3) in vec2 uv;
layout(binding = 0) uniform sampler2D map;
in float gl_ClipDistance[6];
layout(location = 0) out vec4 colour;
void main() {
  colour = vec4(interpolateAtOffset(uv, vec2(0.25, 0)).x, textureQueryLod(map, uv * 8).y,
                texture(map, uv).x, gl_ClipDistance[5]);
}
