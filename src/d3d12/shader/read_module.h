// Reads a DXBC or DXIL container into the IR.
#pragma once

#include "d3d12/shader/container.h"
#include "ir/module.h"

namespace fp {

// These throw an Error for bad input.

// With no listing.
ir::Module read_module(const Container& shader);

// With its disassembly, its names, and the source if that is embedded.
ir::Module read_listed_module(const Container& shader);

inline std::string disassembly_of(ByteView shader) {
  return read_listed_module(Container(shader)).listing.disassembly;
}

// As "6_2". Empty for DXBC.
std::string dxil_model(const Container& shader);

}  // namespace fp
