// Inserts instructions into the function of a DXIL module. It adds no branch.
#pragma once

#include <functional>
#include <map>
#include "d3d12/edit/dxil_module.h"

namespace fp::edit {

// Every method throws an Error for bad input.
class DxilBody {
 public:
  using Value = DxilModule::Value;

  struct Call {
    const DxilModule::Function& callee;
    std::vector<Value> arguments;
  };

  // A field of an instruction's record.
  struct Field {
    enum class Kind : uint8_t { Plain, Distance, SignedDistance, Number };
    // NOLINTNEXTLINE(google-explicit-constructor): most fields are plain numbers.
    Field(uint64_t bits, Kind how = Kind::Plain) : value(bits), kind(how) {}
    uint64_t value;
    Kind kind;
  };

  static Field operand(Value value) { return {value, Field::Kind::Distance}; }

  explicit DxilBody(DxilModule& module);

  // What the two add goes at the start, and behind that call.
  void rewrite(const std::function<void()>& at_start,
               const std::function<void(const Call&)>& after_call);

  Value add(uint64_t code, std::vector<Field> fields, bool has_result = true);
  Value call(Value function, const std::vector<Value>& arguments);

  // Empty for what is no integer constant.
  std::optional<uint64_t> integer_at(Value value) const;

 private:
  struct Instruction {
    uint64_t code = 0;
    std::vector<Field> fields;
    std::optional<Value> result;
    std::optional<uint64_t> place;  // Among the function's own.
  };

  // The function's own values are told from the module's, to which more are being added.
  Value named(uint64_t number) const;
  void read_constants(const BitcodeNode& block);
  std::optional<Call> read_instruction(const BitcodeNode& record);
  void write(BitcodeNode& body, std::vector<BitcodeNode> attachments);

  DxilModule& module_;
  std::vector<Instruction> constants_, instructions_;
  std::map<Value, uint64_t> integers_;
  uint64_t next_own_;
  uint64_t own_instructions_ = 0;
  Value next_added_;
};

}  // namespace fp::edit
