#include "vulkan/shader/values.h"

#include <bit>

namespace fp::vk::spirv {
namespace {

bool is_half(const Type& scalar) { return scalar.is(Op::OpTypeFloat) && scalar.bits == 16; }
bool is_short(const Type& scalar) { return scalar.is(Op::OpTypeInt) && scalar.bits < 32; }

}  // namespace

Value Held::operator[](size_t index) const {
  if (index >= parts.size()) bad_input("a value of its type %{} has too few parts", type->id);
  return parts[index];
}

ir::Number number_for(const Type& scalar) {
  return scalar.is(Op::OpTypeFloat)  ? ir::Number::Float
         : scalar.is(Op::OpTypeBool) ? ir::Number::Bool
         : scalar.is_signed          ? ir::Number::Int
                                     : ir::Number::Uint;
}

uint64_t kept_bits(uint64_t bits, const Type& scalar) {
  if (scalar.is(Op::OpTypeBool)) return bits ? UINT32_MAX : 0;
  return is_half(scalar) ? std::bit_cast<uint32_t>(half_value(bits)) : bits;
}

Value fitted(ir::Builder& b, Value value, const Type& scalar) {
  if (is_half(scalar)) return ir::round_to_half(b, value);
  return is_short(scalar) ? b(Code::And, value, b.word((1U << scalar.bits) - 1)) : value;
}

Value signed_value(ir::Builder& b, Value value, const Type& scalar) {
  return is_short(scalar) ? ir::extend_sign(b, value, scalar.bits) : value;
}

Value widened(ir::Builder& b, Value value, const Type& scalar) {
  return scalar.is_signed ? signed_value(b, value, scalar) : value;
}

Value resized(ir::Builder& b, Value value, Width to, bool is_signed) {
  if (b.width_of(value) == to) return value;
  if (const std::optional<uint64_t> bits = b.module.constant(value))
    return b.constant(is_signed ? static_cast<int64_t>(static_cast<int32_t>(*bits)) : *bits, to);
  return b.convert(is_signed ? Code::SignExtend : Code::ZeroExtend, value, to);
}

Value stored_bits(ir::Builder& b, Value value, const Type& scalar) {
  if (scalar.is(Op::OpTypeBool)) return b(Code::And, value, b.word(1));
  return is_half(scalar) ? b(Code::ToHalf, value) : value;
}

Value from_stored(ir::Builder& b, Value bits, const Type& scalar) {
  if (scalar.is(Op::OpTypeBool)) return b(Code::Ne, bits, b.word(0));
  return is_half(scalar) ? b(Code::FromHalf, bits) : bits;
}

Value chosen(ir::Builder& b, Value condition, Value yes, Value no) {
  const std::optional<uint64_t> known = b.module.constant(condition);
  return !known ? b.select(condition, yes, no) : *known ? yes : no;
}

void only_if(ir::Builder& b, Value condition, const std::function<void()>& body) {
  const uint32_t inside = b.new_block(), after = b.new_block();
  b.branch(condition, inside, after);
  b.enter(inside);
  body();
  b.jump(after);
  b.enter(after);
}

}  // namespace fp::vk::spirv
