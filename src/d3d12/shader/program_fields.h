// What DXBC and DXIL programs encode alike, and what their listings share.
#pragma once

#include "base/text.h"
#include "ir/module.h"

namespace fp {

// From the first word of a program. These throw an Error for an unknown stage.
Stage stage_of_version(uint32_t version_token);
std::string profile_of(uint32_t version_token);  // As "ps_6_2".

// Of the registers from `first` to `last`, which is UINT32_MAX for an unbounded range. Throws an
// Error if they are in the wrong order.
uint32_t registers_between(uint32_t first, uint32_t last);

// `mode` is a D3D10_SB_INTERPOLATION_MODE.
void set_interpolation(uint32_t mode, ir::Element& element);

// For an output that has no register, such as depth.
constexpr uint32_t spare_location(ir::System system) {
  return ir::kFirstSpareRow * 4 + (system == ir::System::Depth              ? 0
                                   : system == ir::System::Coverage         ? 1
                                   : system == ir::System::StencilReference ? 2
                                                                            : 3);
}

// Of a D3D_PRIMITIVE_TOPOLOGY that a geometry shader makes.
uint32_t corners_of_strip(uint32_t topology);

// The shortest text that gives these bits, and that does not look like an integer.
std::string real_text(std::floating_point auto value) {
  const std::string plain = text("{}", value);
  return plain.find_first_of(".en") == std::string::npos ? plain + ".0" : plain;
}

// `names` has one for each number, with blanks between them.
std::string nth_name(std::string_view names, uint64_t number);

// A compiler spells one file's name in several ways.
std::string plain_path(std::string_view path);

// Gives it the next number, and a line of the disassembly.
void list_instruction(std::string words, size_t depth, ir::Listing& listing);

}  // namespace fp
