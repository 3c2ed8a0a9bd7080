// Splits a program of shader model 4.0 to 5.1 into instructions and their operands.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "base/bytes.h"
#include "d3d12/api/direct3d.h"

// This one relies on the types above.
#include <directx/D3D12TokenizedProgramFormat.hpp>

namespace fp::dxbc {

// A bit for each of x, y, z and w, from the lowest.
using Components = uint8_t;
constexpr Components kAllComponents = 0xf;

struct Operand {
  uint32_t type = 0;  // A D3D10_SB_OPERAND_TYPE.
  // The constant parts of its indices. The first names a register, or in model 5.1 a range.
  std::array<uint32_t, 3> index{};
  Components mask = 0;                         // Only a destination has one.
  std::array<uint8_t, 4> swizzle{0, 1, 2, 3};  // The component that a source gives to each lane.
  // For each index, the one of the instruction's `index_operands` that is added to it.
  std::array<std::optional<uint8_t>, 3> added{};
  std::array<uint32_t, 4> literal{};  // Of one that is 32-bit numbers, for each lane.
  bool modified = false;              // It is negated, made absolute or of less precision.
};

struct Instruction {
  uint32_t opcode = 0;     // A D3D10_SB_OPCODE_TYPE.
  uint32_t dimension = 0;  // A D3D10_SB_RESOURCE_DIMENSION, in the declaration of a typed resource.
  bool saturates = false;
  std::vector<Operand> operands;
  std::vector<Operand> index_operands;  // Those inside the others' indices, as r0.x in x1[r0.x].
  ByteView rest;                        // What follows a declaration's operand.
};

struct Program {
  uint32_t version = 0;
  // Of the declarations, only those of bindings and of group-shared memory.
  std::vector<Instruction> declarations;
  std::vector<Instruction> instructions;
};

// Borrows from `part`, a container's SHDR or SHEX. Throws an Error for bad input.
Program decode_program(ByteView part);

constexpr bool is_between(uint32_t opcode, D3D10_SB_OPCODE_TYPE first, D3D10_SB_OPCODE_TYPE last) {
  return opcode >= static_cast<uint32_t>(first) && opcode <= static_cast<uint32_t>(last);
}

constexpr bool is_atomic(uint32_t opcode) {
  return is_between(opcode, D3D11_SB_OPCODE_ATOMIC_AND, D3D11_SB_OPCODE_ATOMIC_UMIN);
}

constexpr bool is_atomic_with_result(uint32_t opcode) {
  return is_between(opcode, D3D11_SB_OPCODE_IMM_ATOMIC_IADD, D3D11_SB_OPCODE_IMM_ATOMIC_UMIN);
}

// Those whose memory ends with a value that depends on which thread came first or last.
constexpr bool is_exchange(uint32_t opcode) {
  return opcode == D3D11_SB_OPCODE_ATOMIC_CMP_STORE || opcode == D3D11_SB_OPCODE_IMM_ATOMIC_EXCH ||
         opcode == D3D11_SB_OPCODE_IMM_ATOMIC_CMP_EXCH;
}

constexpr bool is_store(uint32_t opcode) {
  return opcode == D3D11_SB_OPCODE_STORE_UAV_TYPED || opcode == D3D11_SB_OPCODE_STORE_RAW ||
         opcode == D3D11_SB_OPCODE_STORE_STRUCTURED || is_atomic(opcode) ||
         is_atomic_with_result(opcode);
}

constexpr bool changes_counter(uint32_t opcode) {
  return opcode == D3D11_SB_OPCODE_IMM_ATOMIC_ALLOC || opcode == D3D11_SB_OPCODE_IMM_ATOMIC_CONSUME;
}

}  // namespace fp::dxbc
