// Adds types, functions, constants and metadata to a DXIL module. What it had keeps its numbers,
// but for the values inside its function, which DxilBody numbers again.
#pragma once

#include <map>
#include "d3d12/rewrite/bitcode_tree.h"

namespace fp::edit {

// Every method throws an Error for bad input.
class DxilModule {
 public:
  using Type = uint64_t;
  using Value = uint64_t;
  using Metadata = uint64_t;  // Counted from 1. It is 0 for a null.

  struct Function {
    std::string name;
    Type type = 0;
    std::vector<Type> signature;  // Its result, then its parameters.
  };

  explicit DxilModule(ByteView program);

  // Each finds the module's own, if it has one.
  Type type(uint64_t code, const std::vector<uint64_t>& fields = {});
  Type struct_type(const std::string& name, const std::vector<Type>& members);
  Type integer_type(uint64_t bits);
  Value function(const std::string& name, const std::vector<Type>& signature);

  Value constant(Type type, uint64_t code, const std::vector<uint64_t>& fields = {});
  Value integer(uint64_t value, uint64_t bits = 32);
  Value group_shared(Type type);

  Metadata wrap(Value constant);
  Metadata string(std::string_view text);
  Metadata node(const std::vector<Metadata>& operands);
  void set_named(const std::string& name, Metadata node) { named_[name] = {node - 1}; }

  const Function& function_at(Value value) const;
  const BitcodeNode& type_at(Type type) const;
  // The first that the name lists, or a null.
  Metadata named(const std::string& name) const;
  // None for a null.
  std::vector<Metadata> operands(Metadata node) const;
  uint64_t integer_in(Metadata wrapped) const;
  // Empty for what is no integer of the module's own.
  std::optional<uint64_t> integer_at(Value value) const;

  Value own_values() const { return own_values_; }
  Value values() const { return own_values_ + added_.size(); }
  // That of its only function.
  BitcodeNode& body();

  BitcodeNode finish();

 private:
  struct Added {
    BitcodeNode record;
    std::optional<Type> constant_of;
  };

  BitcodeNode& block(uint64_t id);
  void read_values();
  void read_metadata();
  Value add(Added value);
  Metadata add(BitcodeNode piece);
  const BitcodeNode& piece(Metadata id) const;

  BitcodeNode module_;
  std::vector<BitcodeNode> types_;
  std::map<std::string, Type> structs_;
  std::map<Value, Function> functions_;
  std::map<Value, uint64_t> integers_;
  Value own_values_ = 0;
  std::vector<Added> added_;
  std::vector<BitcodeNode> pieces_;
  std::map<std::string, std::vector<uint64_t>> named_;
};

}  // namespace fp::edit
