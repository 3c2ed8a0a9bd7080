// Reads a SPIR-V module with one entry point into the IR.
//
// Resources. A space is a set, and `first` is a binding. A Handle's operand is `first` plus the
// element, so only the Resource tells binding 0's second element from binding 1. Storage is
// ReadWrite even if it is never written. A combined image is two Resources, ReadOnly and Sampler.
// Push constants are Constants in kPushSpace, and their offsets are those of vkCmdPushConstants.
//
// An input attachment is a ReadOnly resource of Shape::Planes at its own set and binding. It is
// read at the pixel's place, in the layer that is the view's index plus the primitive's layer.
//
// Inputs and outputs. Location n is row n, and has kLocationSemantic with index n. The second
// source of a blend is row 1. Built-ins have their names in SPIR-V, and lie in the spare rows. Only
// what the shader reads or writes is declared. The executor ignores the output "PointSize".
//
// Left to the caller: the executor's y points up, and its groups count from 0 with no base.
#pragma once

#include "ir/module.h"
#include "vulkan/shader/entry.h"

namespace fp::vk {

// What the executor does not tell a shader is Constants in this space.
constexpr uint32_t kCallSpace = 0xfffe;

// Its slot 0.
constexpr uint32_t kCallSlot = 0;
struct CallConstants {
  std::array<uint32_t, 3> groups{};
  uint32_t draw_index = 0;
  uint32_t patch_vertices = 0;  // That the stage takes.
};

// Its slot 1 has 64-bit numbers: a count, and then so many device addresses in rising order. To
// follow an address, a shader finds the last of those that is not above it. With its place from 0,
// it takes a raw ReadWrite buffer in kAddressSpace, whose view must start at that address. A gap
// between buffers can have an entry too, whose view has a fault or a lack.
constexpr uint32_t kAddressSlot = 1;
constexpr uint32_t kAddressSpace = 0xfffd;

// These throw an Error for bad input. Instructions count from the first of the module.

// With no listing.
ir::Module read_module(ByteView module, const Specialisation& specialisation);

// With its disassembly, its names, and the source if that is embedded.
ir::Module read_listed_module(ByteView module, const Specialisation& specialisation);

// Either stage may say how patches are divided, and the executor asks only the first.
void join_tessellation(ir::Module& control, const ir::Module& evaluation, bool lower_left_origin);

}  // namespace fp::vk
