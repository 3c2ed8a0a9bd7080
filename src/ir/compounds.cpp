#include "ir/compounds.h"

#include <cmath>

namespace fp::ir {

using enum Code;

Value logical_not(Builder& b, Value value) {
  return b(Xor, value, b.constant(UINT64_MAX, b.width_of(value)));
}

Value is_nan(Builder& b, Value value) { return b(FNe, value, value); }

Value dot_product(Builder& b, std::span<const Value> first, std::span<const Value> second) {
  Value sum = b(FMul, first[0], second[0]);
  for (size_t i = 1; i < first.size(); ++i) sum = b(FAdd, sum, b(FMul, first[i], second[i]));
  return sum;
}

Value extend_sign(Builder& b, Value value, uint32_t bits) {
  if (bits >= 32) return value;
  const Value spare = b.word(32 - bits);
  return b(Shr, b(Shl, value, spare), spare);
}

Value round_to_half(Builder& b, Value value) { return b(FromHalf, b(ToHalf, value)); }

Value join_words(Builder& b, Value low, Value high) {
  const Value upper = b(Shl, b.convert(ZeroExtend, high, Width::Wide), b.wide(32));
  return b(Or, b.convert(ZeroExtend, low, Width::Wide), upper);
}

std::array<Value, 2> split_words(Builder& b, Value value) {
  return {b.convert(ZeroExtend, value, Width::Word),
          b.convert(ZeroExtend, b(UShr, value, b.wide(32)), Width::Word)};
}

Value extract_bits(Builder& b, Value bits, Value offset, Value value, bool is_signed) {
  const Value shifted = b(is_signed ? Shr : UShr, value, offset);
  const Value mask = b(Sub, b(Shl, b.word(1), bits), b.word(1));
  const Value field = b(And, shifted, mask);
  if (!is_signed) return field;
  const Value sign = b(Xor, mask, b(UShr, mask, b.word(1)));
  return b(Sub, b(Xor, field, sign), sign);
}

Value insert_bits(Builder& b, Value bits, Value offset, Value inserted, Value into) {
  const Value mask = b(Shl, b(Sub, b(Shl, b.word(1), bits), b.word(1)), offset);
  const Value kept = b(And, into, logical_not(b, mask));
  return b(Or, b(And, b(Shl, inserted, offset), mask), kept);
}

Value first_high_bit(Builder& b, Value value, bool is_signed) {
  const Width width = b.width_of(value);
  const uint32_t top = width == Width::Wide ? 63 : 31;
  if (is_signed) value = b(Xor, value, b(Shr, value, b.constant(top, width)));
  const Value place = b(HighestBit, value);
  const Value is_none = b(Lt, place, b.word(0));
  return b.select(is_none, place, b(Sub, b.word(top), place));
}

Value masked_distance(Builder& b, Value reference, Value source, Value sum) {
  for (uint32_t shift = 0; shift < 32; shift += 8) {
    const auto byte = [&](Value of) {
      return b(And, b(UShr, of, b.word(shift)), b.word(UINT8_MAX));
    };
    const Value wanted = byte(reference), found = byte(source);
    const Value greater = b(UMax, wanted, found);
    const Value distance = b(Sub, greater, b(UMin, wanted, found));
    sum = b(Add, sum, b.select(wanted, distance, b.word(0)));
  }
  return sum;
}

std::array<Value, 3> texel_address(Builder& b, Shape shape, std::span<const Value> coordinates) {
  std::array<Value, 3> address;
  address.fill(b.word(0));
  const uint32_t axes = axes_of(shape);
  for (uint32_t axis = 0; axis < axes; ++axis) address[axis] = coordinates[axis];
  if (is_array(shape) && axes < 3) address[2] = coordinates[axes];
  return address;
}

Op sample_at(Builder& b, Shape shape, Value texture, Value sampler,
             std::span<const Value> coordinates) {
  Op op{.code = Sample, .shape = shape, .operands = std::vector(SampleOperand::Count, b.word(0))};
  op.operands[SampleOperand::Texture] = texture;
  op.operands[SampleOperand::Sampler] = sampler;
  op.operands[SampleOperand::Clamp] = b.real(-INFINITY);
  const uint32_t axes = axes_of(shape);
  for (uint32_t axis = 0; axis < axes; ++axis)
    op.operands[SampleOperand::U + axis] = coordinates[axis];
  if (is_array(shape)) op.operands[SampleOperand::Layer] = coordinates[axes];
  return op;
}

std::array<Value, 4> listed_size(Builder& b, Shape shape, std::span<const Value> parts) {
  const auto part = [&](SizePart which) { return parts[std::to_underlying(which)]; };
  std::array size{part(SizePart::Width), b.word(0), b.word(0), part(SizePart::Mips)};
  if (axes_of(shape) > 1) size[1] = part(SizePart::Height);
  if (is_array(shape) || shape == Shape::Volume)
    size[shape == Shape::Lines ? 1 : 2] = part(SizePart::Depth);
  return size;
}

}  // namespace fp::ir
