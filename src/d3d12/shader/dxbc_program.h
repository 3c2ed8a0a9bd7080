// Splits a program of shader model 4.0 to 5.1 into instructions and their operands.
#pragma once

#include <bit>
#include <optional>
#include <vector>

#include "base/bytes.h"
#include "d3d12/api/direct3d.h"
#include "d3d12/shader/dxbc_opcodes.h"

// This one relies on the types above.
#include <directx/D3D12TokenizedProgramFormat.hpp>

namespace fp::dxbc {

// The header's DECODE macros cast to enumerations that damaged input does not fit.
constexpr uint32_t bits_under(uint32_t token, uint32_t mask) {
  return (token & mask) >> std::countr_zero(mask);
}

struct Operand {
  enum class Selects : uint8_t { Nothing, Mask, Swizzle, One };

  uint32_t type = 0;  // A D3D10_SB_OPERAND_TYPE.
  uint32_t indices = 0;
  // The constant parts of its indices. The first names a register, or in model 5.1 a range.
  std::array<uint32_t, 3> index{};
  // For each index, the one of the instruction's `index_operands` that is added to it.
  std::array<std::optional<uint8_t>, 3> added{};
  Selects selects{};
  uint8_t mask = 1;                  // A bit for each of x, y, z and w that a destination has.
  std::array<uint8_t, 4> swizzle{};  // The component that a source gives to each lane.
  std::array<uint32_t, 4> literal{};
  bool negated = false;
  bool absolute = false;
};

struct Instruction {
  Opcode opcode{};
  uint32_t token = 0;
  uint32_t number = 0;  // Declarations are not counted.
  uint32_t offset = 0;  // In bytes, from the program's start.
  std::array<int8_t, 3> texel_offset{};
  std::vector<Operand> operands;
  std::vector<Operand> index_operands;  // Those inside the others' indices, as r0.x in x1[r0.x].
  std::vector<uint32_t> words;          // What a declaration has beside its operand.

  const OpcodeFacts& facts() const { return kOpcodes[std::to_underlying(opcode)]; }
  uint32_t field(uint32_t mask) const { return bits_under(token, mask); }
  bool saturates() const {
    return opcode != Opcode::Sync && field(D3D10_SB_INSTRUCTION_SATURATE_MASK);
  }
  bool is_table() const {
    return opcode == Opcode::CustomData && field(D3D10_SB_CUSTOMDATA_CLASS_MASK) ==
                                               D3D10_SB_CUSTOMDATA_DCL_IMMEDIATE_CONSTANT_BUFFER;
  }

  // These throw an Error if it has too few.
  const Operand& operand(size_t place) const;
  uint32_t word(size_t place) const;
};

struct Program {
  uint32_t version = 0;
  bool has_ranges = false;  // As model 5.1 has.
  std::vector<Instruction> instructions;
};

// `part` is a container's SHDR or SHEX. Throws an Error for bad input.
Program decode_program(ByteView part);

}  // namespace fp::dxbc
