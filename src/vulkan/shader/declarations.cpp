#include "vulkan/shader/declarations.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/error.h"

namespace fp::vk::spirv {
namespace {

using spv::Decoration;

uint64_t capped(uint64_t count) { return std::min<uint64_t>(count, UINT32_MAX); }

bool declares_type(const Instruction& each) {
  const Term* term = term_for(each.op);
  return term && term->name.starts_with("OpType");
}

}  // namespace

Declarations::Declarations(const Binary& binary, const Specialisation& specialisation)
    : binary(binary) {
  constexpr uint64_t kMostInAllConstants = 16 * kMostScalars;
  uint64_t kept = 0;
  for (const Instruction& each : binary.globals()) {
    if (declares_type(each)) {
      declare_type(each);
    } else if (const Type* own = type_of(each.result);
               own && own->scalars <= kMostScalars && kept <= kMostInAllConstants) {
      kept += own->scalars;
      std::optional<Scalars> value = evaluate(each, specialisation);
      if (!value) continue;
      if (value->size() != own->scalars)
        bad_input("its constant %{} has a wrong type", each.result);

      constants_[each.result] = std::move(*value);
    }
  }
}

void Declarations::declare_type(const Instruction& each) {
  using enum Op;
  Type made{.op = each.op, .id = each.result};
  switch (each.op) {
    case OpTypeVoid: made.scalars = 0; break;
    case OpTypeBool: made.bits = 1; break;
    case OpTypeInt: made.is_signed = each[1] != 0; [[fallthrough]];
    case OpTypeFloat:
      made.bits = each[0];
      if (made.bits < 8 || made.bits > 64 || !std::has_single_bit(made.bits))
        bad_input("its type %{} has {} bits", made.id, made.bits);
      break;
    case OpTypeVector:
    case OpTypeMatrix:
    case OpTypeArray:
    case OpTypeRuntimeArray: describe_series(each, made); break;
    case OpTypeStruct: describe_struct(each, made); break;
    case OpTypeForwardPointer:
      if (types_.contains(each[0]) || binary.definition(each[0]).op != OpTypePointer) return;
      return declare_type(binary.definition(each[0]));
    case OpTypePointer: made.pointee = each[1]; [[fallthrough]];
    case OpTypeUntypedPointerKHR:
      made.storage = each.as<spv::StorageClass>(0);
      made.stride = binary.decoration(made.id, Decoration::ArrayStride).value_or(0);
      made.bits = made.is_address() ? 64 : 32;
      made.has_handles = !made.is_address();
      break;
    case OpTypeImage:
      made.element = &type(each[0]);
      made.dim = each.as<spv::Dim>(1);
      made.is_layered = each[3] != 0;
      made.is_multisampled = each[4] != 0;
      made.is_storage = each[5] == 2;
      made.has_handles = true;
      break;
    case OpTypeSampledImage:
      made.element = &type(each[0]);
      if (!made.element->is(OpTypeImage)) bad_input("its type %{} samples no image", made.id);
      made.scalars = 2;
      [[fallthrough]];
    default: made.has_handles = true;
  }
  if (made.depth > kDeepestType) bad_input("its types nest more than {} deep", kDeepestType);
  types_[made.id] = std::move(made);
}

void Declarations::describe_series(const Instruction& each, Type& made) const {
  const Type& element = *(made.element = &type(each[0]));
  if (made.is(Op::OpTypeArray)) {
    const std::optional<uint64_t> length = number(each[1]);
    if (!length) bad_input("the length of its array %{} cannot be worked out", made.id);
    made.count = capped(*length);
  } else if (!made.is_array()) {
    made.count = each[1];
    const bool fits = made.is(Op::OpTypeMatrix)
                          ? element.is(Op::OpTypeVector)
                          : element.op >= Op::OpTypeBool && element.op <= Op::OpTypeFloat;
    if (!fits || made.count < 2 || made.count > 4)
      bad_input("its type %{} is no valid vector or matrix", made.id);
  }
  made.stride = binary.decoration(made.id, Decoration::ArrayStride).value_or(0);
  made.scalars = capped(element.scalars * made.count);
  made.weight = capped(1 + element.weight * made.count);
  made.depth = element.depth + 1;
  made.has_handles = element.has_handles;
}

void Declarations::describe_struct(const Instruction& each, Type& made) const {
  made.scalars = 0;
  for (uint32_t index = 0; index < each.size(); ++index) {
    const auto decorated = [&](Decoration which) {
      return binary.decoration(made.id, which, index);
    };
    const Member member{.type = &type(each[index]),
                        .first_scalar = made.scalars,
                        .offset = decorated(Decoration::Offset).value_or(0),
                        .matrix = {.stride = decorated(Decoration::MatrixStride).value_or(0),
                                   .by_rows = decorated(Decoration::RowMajor).has_value()}};
    made.members.push_back(member);
    made.scalars = capped(made.scalars + member.type->scalars);
    made.weight = capped(made.weight + member.type->weight);
    made.bytes =
        capped(std::max(made.bytes, member.offset + extent_of(*member.type, member.matrix)));
    made.depth = std::max(made.depth, member.type->depth + 1);
    made.has_handles |= member.type->has_handles;
  }
}

std::optional<Scalars> Declarations::evaluate(const Instruction& each,
                                              const Specialisation& given) const {
  using enum Op;
  const Type& own = type(each.type);
  const std::optional<uint32_t> key = binary.decoration(each.result, Decoration::SpecId);
  if (const auto found = key ? given.find(*key) : given.end();
      found != given.end() && each.op >= OpSpecConstantTrue && each.op <= OpSpecConstant) {
    uint64_t bits = 0;
    std::copy_n(found->second.begin(), std::min(found->second.size(), sizeof bits),
                reinterpret_cast<uint8_t*>(&bits));
    return Scalars{own.is(OpTypeBool) ? bits != 0 : low_bits(bits, own.bits)};
  }
  switch (each.op) {
    case OpConstantTrue:
    case OpSpecConstantTrue: return Scalars{1};
    case OpConstantFalse:
    case OpSpecConstantFalse: return Scalars{0};
    case OpConstant:
    case OpSpecConstant:
      return Scalars{low_bits(each[0] | (own.bits > 32 ? uint64_t{each[1]} << 32 : 0), own.bits)};
    case OpConstantNull:
      return own.has_handles ? std::nullopt : std::optional(Scalars(own.scalars));
    case OpConstantComposite:
    case OpSpecConstantComposite:
    case OpConstantCompositeReplicateEXT:
    case OpSpecConstantCompositeReplicateEXT: {
      const bool repeats = each.op >= OpConstantCompositeReplicateEXT;
      const size_t parts = !repeats          ? each.size()
                           : own.is_series() ? own.count
                                             : own.members.size();
      Scalars all;
      for (size_t i = 0; i < parts && all.size() <= own.scalars; ++i) {
        const Scalars* part = constant(each[repeats ? 0 : i]);
        if (!part || part->empty()) return std::nullopt;
        all.insert(all.end(), part->begin(), part->end());
      }
      return all;
    }
    case OpSpecConstantOp: return fold_constant(each, *this);
    default: return std::nullopt;
  }
}

const Type& Declarations::type(Id id) const {
  const auto found = types_.find(id);
  if (found == types_.end()) bad_input("its %{} is no type that is known here", id);
  return found->second;
}

const Type* Declarations::type_of(Id value) const {
  const Instruction* made = binary.find(value);
  const auto found = made ? types_.find(made->type) : types_.end();
  return found == types_.end() ? nullptr : &found->second;
}

const Type& Declarations::held_by(const Instruction& variable) const {
  return variable.op == Op::OpUntypedVariableKHR ? type(variable[1]) : pointee(type(variable.type));
}

const Scalars* Declarations::constant(Id id) const {
  const auto found = constants_.find(id);
  return found == constants_.end() ? nullptr : &found->second;
}

std::optional<uint64_t> Declarations::number(Id id) const {
  const Scalars* found = constant(id);
  return found && found->size() == 1 ? std::optional(found->front()) : std::nullopt;
}

}  // namespace fp::vk::spirv
