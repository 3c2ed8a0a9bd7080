// Prints instructions in the syntax of spirv-as, with names in place of ids where they have any.
#pragma once

#include "vulkan/shader/binary.h"

namespace fp::vk::spirv {

class Disassembler {
 public:
  explicit Disassembler(const Binary& binary);

  // As "%colour" or "%12". No two ids have the same.
  std::string id_text(Id id) const;
  std::string instruction_text(const Instruction& each) const;
  std::string module_text() const;

 private:
  std::string suggested_name(const Instruction& each) const;
  std::string number_text(Id type, Words words) const;
  std::string operand_text(const Instruction& each, const OperandRule& rule, Words words) const;

  const Binary& binary_;
  std::unordered_map<Id, std::string> names_;
};

}  // namespace fp::vk::spirv
