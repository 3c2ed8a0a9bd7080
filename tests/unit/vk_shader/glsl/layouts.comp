#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Results { uint length; float results[]; };
struct Pair { float first; vec2 second; };
layout(binding = 1) uniform Block {
  mat3x2 by_columns;
  layout(row_major) mat3x2 by_rows;
  Pair pairs[2];
} blocks[2];
layout(binding = 2) buffer Small { uint8_t bytes[4]; float16_t halves[2]; uint64_t wide; };
layout(push_constant) uniform Push { layout(offset = 4) uint16_t unused; uint16_t one; };

void main() {
  const uint i = one;
  length = results.length();
  results[0] = blocks[0].by_columns[2][1];
  results[1] = blocks[0].by_rows[2][1];
  const vec2 column = blocks[i].by_rows[i];
  results[2] = column.x, results[3] = column.y;
  const mat3x2 whole = blocks[i].by_rows;
  results[4] = whole[2][0];
  const Pair pair = blocks[0].pairs[i];
  results[5] = pair.second.y;
  bytes[i] = bytes[3];
  halves[i] = halves[0] * float16_t(2);
  wide += 1;
}
