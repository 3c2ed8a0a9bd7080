// What several bytecodes have as one instruction, and the IR as a few operations.
#pragma once

#include <span>

#include "ir/builder.h"

namespace fp::ir {

Value logical_not(Builder& b, Value value);
Value is_nan(Builder& b, Value value);
Value dot_product(Builder& b, std::span<const Value> first, std::span<const Value> second);
Value extend_sign(Builder& b, Value value, uint32_t bits);
Value round_to_half(Builder& b, Value value);
Value join_words(Builder& b, Value low, Value high);
std::array<Value, 2> split_words(Builder& b, Value value);

// Only the low five bits of `bits` and `offset` count.
Value extract_bits(Builder& b, Value bits, Value offset, Value value, bool is_signed);
Value insert_bits(Builder& b, Value bits, Value offset, Value inserted, Value into);

// Counted from the top. All ones if there is no such bit.
Value first_high_bit(Builder& b, Value value, bool is_signed);

// Adds the distances between four pairs of bytes, but for those whose reference is 0.
Value masked_distance(Builder& b, Value reference, Value source, Value sum);

// Of coordinates that end with an array's layer: x, y, and the layer or the depth.
std::array<Value, 3> texel_address(Builder& b, Shape shape, std::span<const Value> coordinates);

// With every other operand at its default.
Op sample_at(Builder& b, Shape shape, Value texture, Value sampler,
             std::span<const Value> coordinates);

// The parts of a Size, as Direct3D lists them: the axes, the layers, zeroes, and the mips last.
std::array<Value, 4> listed_size(Builder& b, Shape shape, std::span<const Value> parts);

}  // namespace fp::ir
