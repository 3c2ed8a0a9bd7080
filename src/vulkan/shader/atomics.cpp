// Lowers the atomic instructions, on buffers, texels and a group's memory.
#include "vulkan/shader/pointers.h"

namespace fp::vk::spirv {
namespace {

ir::Combine atomic_combination(Op op) {
  using enum Op;
  switch (op) {
    case OpAtomicCompareExchange:
    case OpAtomicCompareExchangeWeak: return ir::Combine::CompareExchange;
    case OpAtomicIIncrement:
    case OpAtomicIAdd: return ir::Combine::Add;
    case OpAtomicIDecrement:
    case OpAtomicISub: return ir::Combine::Sub;
    case OpAtomicSMin: return ir::Combine::Min;
    case OpAtomicUMin: return ir::Combine::UMin;
    case OpAtomicSMax: return ir::Combine::Max;
    case OpAtomicUMax: return ir::Combine::UMax;
    case OpAtomicAnd: return ir::Combine::And;
    case OpAtomicLoad:
    case OpAtomicOr: return ir::Combine::Or;
    case OpAtomicXor: return ir::Combine::Xor;
    case OpAtomicFAddEXT: return ir::Combine::FAdd;
    case OpAtomicFMinEXT: return ir::Combine::FMin;
    case OpAtomicFMaxEXT: return ir::Combine::FMax;
    default: return ir::Combine::Exchange;
  }
}

// The value, and what the memory must equal.
std::array<Value, 2> atomic_operands(const Step& s, Width width) {
  using enum Op;
  const Op op = s.each.op;
  const Value zero = s.b.constant(0, width);
  if (op == OpAtomicLoad) return {zero, zero};
  if (op == OpAtomicIIncrement || op == OpAtomicIDecrement) return {s.b.constant(1, width), zero};
  if (op == OpAtomicCompareExchange || op == OpAtomicCompareExchangeWeak)
    return {s.in(4)[0], s.in(5)[0]};
  return {s.in(3)[0], zero};
}

}  // namespace

std::optional<Parts> lower_atomic(const Step& s) {
  if (!is_atomic(s.each.op)) return std::nullopt;
  ir::Builder& b = s.b;
  const Held pointer = resolved(s.l, s.in(0));
  const Type& type = s.l.declared.pointee(*pointer.type);
  if (type.scalars != 1 || type.bits < 32) return s.lacking("atomics on 16 bits");
  if (s.each.op == Op::OpAtomicLoad && pointer.home() != Home::Texel)
    return load_through(s.l, pointer).parts;
  ir::Op op{.code = Code::Atomic,
            .width = width_for(type),
            .mode = std::to_underlying(atomic_combination(s.each.op)),
            .size = static_cast<uint8_t>(type.bits / 8)};
  switch (pointer.home()) {
    case Home::Buffer:
      op.code = Code::BufferAtomic;
      op.shape = ir::Shape::Raw;
      op.operands = {pointer[1], b.word(0), pointer[0]};
      break;
    case Home::Texel:
      op.code = Code::TexelAtomic;
      op.shape = pointer.target.shape;
      op.operands = {pointer[0], pointer[1], pointer[2], pointer[3]};
      break;
    case Home::GroupBlock:
      op.place = *s.l.group_block;
      op.operands = {pointer[0]};
      break;
    case Home::Memory: {
      const Storage& storage = s.l.storages.at(pointer.target.variable);
      op.place = storage.variable;
      op.operands = {b(Code::Mul, pointer[0], b.word(storage.cell_bytes))};
      break;
    }
    default: return s.lacking("atomics on this memory");
  }
  std::ranges::copy(atomic_operands(s, op.width), std::back_inserter(op.operands));
  return Parts{b.add(std::move(op))};
}

}  // namespace fp::vk::spirv
