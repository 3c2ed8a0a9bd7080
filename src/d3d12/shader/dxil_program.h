// A DXIL module as its bitcode has it: types, values, functions and metadata.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/bytes.h"
#include "d3d12/shader/dxil_codes.h"
#include "d3d12/shader/dxil_intrinsics.h"

namespace fp::dxil {

// Each function numbers its own values from the end of the module's.
using ValueId = uint32_t;
using TypeId = uint64_t;
using Node = uint64_t;  // A piece of metadata, counted from 1. It is 0 for a null.

struct Type {
  uint64_t code = 0;
  uint64_t count = 0;  // An array's or vector's elements, an integer's bits, or a pointer's space.
  // A struct's fields, an element, what is pointed to, or a function's result and parameters.
  std::vector<TypeId> parts;
  std::string name;
  // As we keep it in memory. A size stops at 4 GiB.
  uint64_t size = 0;
  uint64_t alignment = 1;
  uint32_t depth = 0;

  bool is_sequence() const { return code == ArrayType || code == VectorType; }
  bool is_aggregate() const { return is_sequence() || code == StructType; }
  bool is_float() const { return code == HalfType || code == FloatType || code == DoubleType; }
  uint32_t bits() const { return code == IntegerType ? count : size * 8; }
};

struct Definition {
  enum class Kind : uint8_t { Variable, Function, Constant, Argument, Result };

  Kind kind{};
  TypeId type = 0;               // Of a variable, that of what it holds.
  uint64_t code = 0;             // A constant's, or a variable's address space.
  std::vector<uint64_t> fields;  // A constant's.
  std::optional<uint32_t>
      link;  // A variable's first value, a function's body, or a result's instruction.
  std::string name;
};

struct Instruction {
  InstructionCode code{};
  TypeId type = 0;  // Of its result.
  std::optional<ValueId> result;
  std::vector<ValueId>
      operands;  // An access has its pointer first. A switch's cases follow its value.
  std::vector<uint64_t> blocks;  // Where a branch can go, or where a phi's operands come from.
  std::vector<uint64_t> rest;    // The record's other fields, such as an operator or indices.
  ValueId callee = 0;
  std::vector<Node> notes;  // A call's arguments that are metadata. Such a call has no number.
  uint32_t number = 0;      // Across all functions.
  uint32_t line = 0;
  Node scope = 0;

  bool ends_block() const {
    return code == Return || code == Branch || code == Switch || code == Unreachable;
  }
  // Throws an Error if it has too few.
  ValueId operand(size_t index) const;
};

struct Piece {
  uint64_t code = 0;
  std::vector<uint64_t> fields;
};

struct Function {
  ValueId id = 0;
  std::vector<Definition> values;
  std::vector<Piece> pieces;  // They follow the module's.
  std::vector<std::vector<Instruction>> blocks;
};

// Every method throws an Error for bad input.
struct Program {
  enum class Wanted : uint8_t { Everything, Declarations };

  // `part` is a container's DXIL, STAT or ILDB.
  explicit Program(ByteView part, Wanted wanted = Wanted::Everything);

  const Type& type(TypeId id) const;
  // Of a struct, an array or a vector: that part's type and offset.
  std::pair<TypeId, uint64_t> part_of(TypeId whole, uint64_t index) const;
  const Definition& value(ValueId id, const Function* within = nullptr) const;
  // The bits of a constant integer or float. Empty for anything else.
  std::optional<uint64_t> bits_of(ValueId id, const Function* within = nullptr) const;
  // Empty if it calls something else.
  std::optional<Intrinsic> intrinsic(const Instruction& call, const Function& within) const;

  const Piece& piece(Node id, const Function* within = nullptr) const;
  // The nodes that a name such as dx.resources lists.
  std::span<const Node> named(const std::string& name) const;
  std::span<const Node> operands(Node node) const;  // A null has none.
  Node operand(Node node, size_t index) const;
  // In a node of tags and values in turn, the value with this tag, or a null.
  Node tagged(Node node, uint32_t tag) const;
  std::string string(Node id) const;
  uint32_t integer(Node id) const;
  uint32_t integer_at(Node node, size_t index) const { return integer(operand(node, index)); }
  TypeId type_of(Node id) const;
  ValueId value_of(Node id, const Function* within = nullptr) const;

  uint32_t version = 0;
  std::vector<Type> types;
  std::vector<Definition> values;
  std::vector<Function> functions;
  std::vector<Piece> pieces;
  std::map<std::string, std::vector<Node>> names;
  std::string attributes;  // Those of all functions, each key and value ended by a zero.
};

// What follows the header of such a part. Throws an Error for bad input.
ByteView bitcode_of(ByteView part);

// The lowest bit is the sign.
constexpr uint64_t signed_field(uint64_t field) {
  return field == 1 ? uint64_t{1} << 63 : (field & 1) != 0 ? -(field >> 1) : field >> 1;
}

}  // namespace fp::dxil
