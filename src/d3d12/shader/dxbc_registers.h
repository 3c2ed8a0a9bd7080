// The registers and resources that a DXBC program declares, as values of the IR.
#pragma once

#include <map>

#include "d3d12/shader/container.h"
#include "d3d12/shader/dxbc_source.h"
#include "ir/builder.h"

namespace fp::dxbc {

// Every method throws an Error for bad input.
class Registers {
 public:
  using Lanes = std::array<ir::Value, 4>;

  // A resource's handle, or else memory of the group.
  struct Memory {
    ir::Resource declared;
    ir::Value handle = 0;
    std::optional<uint32_t> variable;
  };

  Registers(ir::Builder& builder, const Container& container, const Aliases& aliases,
            bool has_ranges);

  void declare(const Instruction& declaration);
  void begin_function() { temporaries_.clear(); }
  // In a hull shader's fork or join phase.
  void begin_patch_instance(uint32_t instance) { patch_instance_ = instance; }

  // The rest is about this one's operands.
  void begin(const Instruction& instruction);

  // With its modifiers, as the instruction's own type of number or as an integer.
  ir::Value read(size_t operand, uint32_t lane = 0);
  ir::Value read_integer(size_t operand, uint32_t lane = 0);
  ir::Value read_double(size_t operand, uint32_t pair);
  Lanes read_all(size_t operand);
  // An Input of that lane, which is not yet added.
  ir::Op input(size_t operand, uint32_t lane);
  Memory memory(size_t operand);

  uint8_t mask(size_t operand) const;
  void write(size_t operand, const Lanes& values, ir::Number number);
  void write_doubles(size_t operand, const std::array<ir::Value, 2>& values);

 private:
  struct Array {
    uint32_t variable = 0;
    uint32_t stride = 0;
  };

  void declare_binding(const Instruction& declaration);
  void declare_property(const Instruction& declaration);
  uint32_t resource_of(const Operand& operand) const;
  ir::Value handle(const Operand& operand);
  ir::Value added(const Operand& operand, uint32_t which);
  ir::Value index(const Operand& operand, uint32_t which);
  ir::Value row_offset(const Operand& operand, uint32_t which, uint32_t stride, uint32_t component);
  ir::Op at_location(ir::Code code, const Operand& operand, uint32_t component);
  ir::Value fetch(const Operand& operand, uint32_t component, ir::Shelf shelf);
  ir::Value component(const Operand& operand, uint32_t component);
  ir::Value modified(const Operand& operand, ir::Value value, bool is_float);
  ir::Local temporary(uint32_t number, uint32_t component);
  const Array& array(const Operand& operand) const;
  void store(const Operand& operand, uint32_t component, ir::Value value, ir::Value where);
  void store_all(const Operand& operand, const Lanes& values);

  ir::Builder& b_;
  const Aliases& aliases_;
  bool has_ranges_;
  const Instruction* instruction_ = nullptr;
  std::optional<uint32_t> patch_instance_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> resources_;  // By the operand's type and id.
  std::map<std::pair<uint32_t, uint32_t>, Array> arrays_;
  std::map<uint32_t, ir::Local> temporaries_;
  std::map<const Operand*, ir::Value> handles_;  // Of this instruction.
};

}  // namespace fp::dxbc
