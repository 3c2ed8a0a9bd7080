// Lists a module's instructions for people, each with the line of source that it came from.
#pragma once

#include "ir/module.h"
#include "vulkan/shader/declarations.h"
#include "vulkan/shader/disassembler.h"

namespace fp::vk::spirv {

// Fills in all but the labels. Throws an Error for bad input.
void list_module(const Declarations& declared, const Disassembler& printer, ir::Listing& listing);

}  // namespace fp::vk::spirv
