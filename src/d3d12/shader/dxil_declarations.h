// Reads a DXIL module's entry point, signatures and resources from its metadata.
#pragma once

#include "d3d12/shader/dxil_program.h"
#include "ir/module.h"

namespace fp::dxil {

// Every method throws an Error for bad input.
struct Declarations {
  // Fills in all of `module` that is declared.
  Declarations(const Program& program, ir::Module& module);

  // One that takes several rows is this first element, and those that follow it.
  using Signature = std::map<uint32_t, ir::Element>;

  Signature inputs, outputs, patch;  // By id.
  std::vector<ValueId> entries;      // The functions that the module gets, in order.
  bool has_16_bit_types = false;     // If not, a half or a short takes 32 bits in a buffer.
  // Places among the module's resources.
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> by_id;  // By class and id.
  std::map<std::array<uint32_t, 3>, uint32_t> by_register;  // By class, space and first register.
  std::map<ValueId, uint32_t> by_variable;
};

// From the two words that AnnotateHandle gives.
ir::Resource resource_in_heap(uint32_t basics, uint32_t detail);

}  // namespace fp::dxil
