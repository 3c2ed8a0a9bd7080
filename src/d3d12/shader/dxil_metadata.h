// The types and the metadata of a DXIL module, without its functions.
#pragma once

#include <optional>
#include <string>

#include "d3d12/shader/bitstream.h"

namespace fp {

// Every method throws an Error for bad input.
class DxilMetadata {
 public:
  // A piece of metadata, counted from 1. It is 0 for a null.
  using Id = uint64_t;

  struct Type {
    uint64_t code = 0;
    uint64_t count = 0;           // An array's or vector's elements, or an integer's bits.
    std::vector<uint64_t> parts;  // The types of a struct's fields, of an element, or pointed to.
    std::string name;
  };

  explicit DxilMetadata(ByteView bitcode);

  // The nodes that a name such as dx.resources lists.
  std::span<const Id> named(const std::string& name) const;
  // A node's operands. A null has none.
  std::span<const Id> operands(Id node) const;
  Id operand(Id node, size_t index) const;
  // In a node of tags and values in turn, the value with this tag, or a null.
  Id tagged(Id node, uint32_t tag) const;
  std::string string(Id id) const;
  uint32_t integer(Id id) const;
  uint64_t type_of(Id id) const;
  // The number that the module's code has for it.
  uint64_t value_of(Id id) const;
  const Type& type(uint64_t id) const;

 private:
  struct Piece {
    uint64_t code = 0;
    std::vector<uint64_t> fields;
  };

  void read_module(Bitstream& stream);
  void read_type(uint64_t code, std::span<const uint64_t> fields);
  void read_constant(uint64_t code, std::span<const uint64_t> fields);
  void read_piece(uint64_t code, std::span<const uint64_t> fields);
  const Piece& piece(Id id) const;
  const Piece& value(Id id) const;

  std::vector<Type> types_;
  std::vector<std::optional<uint32_t>> integers_;  // For each value of the module.
  std::vector<Piece> pieces_;
  std::map<std::string, std::vector<Id>> named_;
  std::string next_name_;  // A name comes in a record of its own, before what it names.
};

}  // namespace fp
