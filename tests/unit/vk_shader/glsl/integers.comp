#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const int kGiven = 1;
const int kDerived = kGiven / 2 * (kGiven < 0 ? 5 : 7) >> 1;
layout(binding = 0) buffer Results { uint results[]; };
layout(binding = 1) buffer Given { int minus_seven, three; uint pattern, all_bits; };
uint count = 0;
void put(uint value) { results[count++] = value; }
void put(int value) { put(uint(value)); }

void main() {
  put(minus_seven / three), put(minus_seven % three), put(minus_seven >> 1), put(abs(minus_seven));
  put(bitfieldExtract(pattern, 4, 8)), put(bitfieldExtract(int(pattern), three + 1, 8));
  put(bitfieldExtract(pattern, 0, int(all_bits))), put(bitfieldInsert(pattern, 0xffu, 8, 4));
  put(findMSB(minus_seven)), put(findLSB(pattern)), put(bitCount(pattern));
  uint high, low;
  put(uaddCarry(pattern, 0xf0000000u, high)), put(high);
  umulExtended(pattern, 256u, high, low);
  put(high), put(low);
  put(int(int8_t(three) * int8_t(50))), put(int(int16_t(minus_seven) / int16_t(2)));
  put(uint(uint16_t(minus_seven) >> 4)), put(uint(unpack8(pattern).z));
  put(unpack32(int64_t(minus_seven) << 36).y), put(int(float16_t(2048) + float16_t(three)));
  put(packUnorm4x8(vec4(three, 0.2, -1, 0.6))), put(packSnorm2x16(vec2(minus_seven, 0.25)));
  put(packHalf2x16(vec2(three, minus_seven))), put(int(unpackSnorm4x8(pattern).y * 127.1));
  put(kDerived);
}
