// What each id of SPIR-V stands for while it is lowered.
#pragma once

#include "ir/compounds.h"
#include "vulkan/shader/types.h"

namespace fp::vk::spirv {

using ir::Code;
using ir::Value;
using ir::Width;
using Parts = std::vector<Value>;

// What a pointer leads into. The comments list the pointer's parts.
enum class Home : uint8_t {
  Unknown,
  Registers,    // The index of a scalar, and nothing.
  Memory,       // The same.
  Port,         // The same, and a vertex.
  Descriptors,  // Nothing, and an element.
  Constants,    // An offset in bytes, and a handle.
  Buffer,       // The same.
  GroupBlock,   // An offset in bytes, and nothing.
  Address,      // The address alone.
  Texel,        // A handle, x, y, and the layer or the depth.
};

// What is known of a pointer before the shader runs.
struct Target {
  Home home{};
  Id variable = 0;  // 0 for a buffer, which its handle tells.
  MatrixLayout matrix;
  ir::Shape shape{};              // Of the image in which a texel lies.
  bool in_matrix = false;         // It leads to a column.
  bool at_vertices = false;       // A port's next index picks a vertex.
  std::vector<uint32_t> choices;  // The scalars of a port to which it can lead.

  bool operator==(const Target&) const = default;
};

struct Held {
  // Throws an Error for bad input past the last part.
  Value operator[](size_t index) const;
  // A scalar stands for each component of a vector.
  Value spread(size_t index) const { return (*this)[parts.size() == 1 ? 0 : index]; }
  const Type& scalar() const { return type->innermost(); }
  Home home() const {
    return type->is_address() && target.home != Home::Buffer ? Home::Address : target.home;
  }

  const Type* type = nullptr;
  Parts parts;
  Target target;
};

constexpr Width width_for(const Type& scalar) {
  return scalar.bits == 64 ? Width::Wide : Width::Word;
}
ir::Number number_for(const Type& scalar);

// A scalar of a constant, as the IR keeps it.
uint64_t kept_bits(uint64_t bits, const Type& scalar);
// Rounds or cuts a result to a type of fewer than 32 bits.
Value fitted(ir::Builder& b, Value value, const Type& scalar);
// An integer of fewer than 32 bits, with copies of its sign above it.
Value signed_value(ir::Builder& b, Value value, const Type& scalar);
// The same, but only if its type has a sign.
Value widened(ir::Builder& b, Value value, const Type& scalar);
Value resized(ir::Builder& b, Value value, Width to, bool is_signed = false);
// Between the IR's form of a scalar and its bits in a buffer.
Value stored_bits(ir::Builder& b, Value value, const Type& scalar);
Value from_stored(ir::Builder& b, Value bits, const Type& scalar);
// A Select, unless the condition is a constant.
Value chosen(ir::Builder& b, Value condition, Value yes, Value no);

// Lowers `body` for the threads in which the condition holds.
void only_if(ir::Builder& b, Value condition, const std::function<void()>& body);

}  // namespace fp::vk::spirv
