// The values of a DXIL function, as scalars of the IR.
#pragma once

#include <unordered_map>

#include "d3d12/shader/dxil_declarations.h"
#include "ir/builder.h"

namespace fp::dxil {

struct Lowered {
  enum class Kind : uint8_t {
    Numbers,          // Each of its scalars in turn.
    Pointer,          // An offset into the variable `target`.
    ResourcePointer,  // An offset into the array of resources `target`.
    Handle,           // Of the resource `target`, or of one like it.
    HeapSlot,         // A handle that has no type yet.
    ConstantRow,      // A handle and an offset, from which each word is read when it is wanted.
  };

  std::vector<ir::Value> parts;
  Kind kind{};
  uint32_t target = 0;

  // Throws an Error if it has too few.
  ir::Value part(size_t index = 0) const;
};

struct Leaf {
  const Type* type = nullptr;
  uint64_t offset = 0;
};

inline ir::Width width_for(const Type& scalar) {
  return scalar.size == sizeof(uint64_t) ? ir::Width::Wide : ir::Width::Word;
}

// Every method throws an Error for bad input.
class Values {
 public:
  // One run through a function, since each call is lowered in its place.
  struct Frame {
    const Function* function = nullptr;
    std::unordered_map<ValueId, Lowered> known;
    std::unordered_map<ValueId, uint32_t> extracted;
  };

  Values(const Program& program, ir::Builder& builder);

  const Lowered& get(ValueId id, int depth = 0);
  void define(ValueId id, Lowered value) { frame->known[id] = std::move(value); }
  const Type& type_of(ValueId id) const;
  // That of a vector's elements, or the first of a struct's.
  const Type& first_scalar(TypeId type) const;
  std::vector<Leaf> leaves(TypeId type) const;
  Lowered element_pointer(Lowered base, TypeId pointee, std::span<const ValueId> indices,
                          int depth = 0);
  // Of any type, with nothing known about it.
  Lowered opaque(std::string_view lack, ir::Effect effect, std::vector<ir::Value> operands,
                 TypeId type);

  // Keeps a result within its type: halves are rounded, and short integers cut.
  ir::Value narrowed(ir::Value value, const Type& scalar);
  ir::Value with_sign(ir::Value value, const Type& scalar);
  // Between a scalar and the bits that memory has for it.
  ir::Value from_bits(ir::Value bits, const Type& scalar);
  ir::Value to_bits(ir::Value value, const Type& scalar);

  const Program& program;
  ir::Builder& b;
  const Declarations declared;
  Frame* frame = nullptr;

 private:
  Lowered variable(ValueId id);
  Lowered constant(ValueId id, int depth);
  void add_leaves(TypeId type, uint64_t offset, std::vector<Leaf>& all, size_t& steps) const;
  void write_constant(ValueId id, TypeId type, std::span<uint8_t> into);

  std::map<ValueId, uint32_t> variables_;
  size_t constants_written_ = 0;
};

}  // namespace fp::dxil
