// The types and the constants of a module, once it is specialised.
#pragma once

#include "vulkan/shader/entry.h"
#include "vulkan/shader/types.h"

namespace fp::vk::spirv {

// The bits of each scalar, with zeroes above them. A truth value is 0 or 1.
using Scalars = std::vector<uint64_t>;

// All here throws an Error for bad input.
class Declarations {
 public:
  Declarations(const Binary& binary, const Specialisation& specialisation);
  Declarations(const Declarations&) = delete;

  const Type& type(Id id) const;
  // Of a value. Null if the grammar does not tell.
  const Type* type_of(Id value) const;
  const Type& pointee(const Type& pointer) const { return type(pointer.pointee); }
  // What an OpVariable or an OpUntypedVariableKHR holds.
  const Type& held_by(const Instruction& variable) const;

  // Null if it is no constant, is too large, or cannot be worked out.
  const Scalars* constant(Id id) const;
  std::optional<uint64_t> number(Id id) const;

  const Binary& binary;

 private:
  void declare_type(const Instruction& each);
  void describe_series(const Instruction& each, Type& made) const;
  void describe_struct(const Instruction& each, Type& made) const;
  std::optional<Scalars> evaluate(const Instruction& each, const Specialisation& given) const;

  std::unordered_map<Id, Type> types_;
  std::unordered_map<Id, Scalars> constants_;
};

// The result of an OpSpecConstantOp. Empty if it cannot be worked out, or is undefined.
std::optional<Scalars> fold_constant(const Instruction& each, const Declarations& declared);

constexpr uint64_t low_bits(uint64_t value, uint32_t bits) {
  return bits >= 64 ? value : value & ((uint64_t{1} << bits) - 1);
}
constexpr int64_t with_sign(uint64_t value, uint32_t bits) {
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

}  // namespace fp::vk::spirv
