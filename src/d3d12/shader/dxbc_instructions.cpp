#include "d3d12/shader/dxbc_instructions.h"

#include "base/error.h"
#include "format/byte_stream.h"

namespace fp::dxbc {
namespace {

constexpr uint64_t kTokenSize = sizeof(uint32_t);

// The header's DECODE macros cast to enumerations that damaged input does not fit.
constexpr uint32_t field(uint32_t token, uint32_t mask) {
  return (token & mask) >> std::countr_zero(mask);
}

// Opcodes and operands alike continue for as long as a token's top bit is set. Gives the bits that
// any of those further tokens has.
uint32_t skip_extensions(ByteReader& reader, uint32_t token) {
  uint32_t bits = 0;
  while ((token & D3D10_SB_OPCODE_EXTENDED_MASK) != 0) bits |= token = reader.get<uint32_t>();
  return bits;
}

void decode_components(uint32_t token, Operand& operand) {
  switch (field(token, D3D10_SB_OPERAND_4_COMPONENT_SELECTION_MODE_MASK)) {
    case D3D10_SB_OPERAND_4_COMPONENT_MASK_MODE:
      operand.mask = field(token, D3D10_SB_OPERAND_4_COMPONENT_MASK_MASK);
      break;
    case D3D10_SB_OPERAND_4_COMPONENT_SWIZZLE_MODE:
      for (uint32_t lane = 0; lane < operand.swizzle.size(); ++lane) {
        operand.swizzle[lane] = DECODE_D3D10_SB_OPERAND_4_COMPONENT_SWIZZLE_SOURCE(token, lane);
      }
      break;
    default: operand.swizzle.fill(DECODE_D3D10_SB_OPERAND_4_COMPONENT_SELECT_1(token));
  }
}

// An instruction has at most 127 tokens, which bounds the recursion.
Operand read_operand(ByteReader& reader, std::vector<Operand>& index_operands) {
  const auto token = reader.get<uint32_t>();
  constexpr uint32_t kModifiers =
      D3D10_SB_OPERAND_MODIFIER_MASK | D3D11_SB_OPERAND_MIN_PRECISION_MASK;
  Operand operand{.type = field(token, D3D10_SB_OPERAND_TYPE_MASK),
                  .modified = (skip_extensions(reader, token) & kModifiers) != 0};
  const bool is_vector =
      field(token, D3D10_SB_OPERAND_NUM_COMPONENTS_MASK) == D3D10_SB_OPERAND_4_COMPONENT;
  if (is_vector) decode_components(token, operand);

  if (operand.type == D3D10_SB_OPERAND_TYPE_IMMEDIATE32) {
    operand.literal.fill(reader.get<uint32_t>());
    for (size_t lane = 1; is_vector && lane < operand.literal.size(); ++lane)
      operand.literal[lane] = reader.get<uint32_t>();
  } else if (operand.type == D3D10_SB_OPERAND_TYPE_IMMEDIATE64) {
    reader.take((is_vector ? 2 : 1) * sizeof(uint64_t));
  }

  for (uint32_t i = 0; i < field(token, D3D10_SB_OPERAND_INDEX_DIMENSION_MASK); ++i) {
    switch (field(token, D3D10_SB_OPERAND_INDEX_REPRESENTATION_MASK(i))) {
      case D3D10_SB_OPERAND_INDEX_IMMEDIATE32: operand.index[i] = reader.get<uint32_t>(); break;
      case D3D10_SB_OPERAND_INDEX_IMMEDIATE32_PLUS_RELATIVE:
        operand.index[i] = reader.get<uint32_t>();
        [[fallthrough]];
      case D3D10_SB_OPERAND_INDEX_RELATIVE:
        index_operands.push_back(read_operand(reader, index_operands));
        operand.added[i] = index_operands.size() - 1;
        break;
      default: bad_input("an operand's index is not a 32-bit number");
    }
  }
  return operand;
}

bool is_declaration(uint32_t opcode) {
  return is_between(opcode, D3D10_SB_OPCODE_DCL_RESOURCE, D3D10_SB_OPCODE_DCL_GLOBAL_FLAGS) ||
         is_between(opcode, D3D11_SB_OPCODE_DCL_STREAM, D3D11_SB_OPCODE_DCL_RESOURCE_STRUCTURED) ||
         opcode == D3D11_SB_OPCODE_DCL_GS_INSTANCE_COUNT;
}

bool declares_memory(uint32_t opcode) {
  return is_between(opcode, D3D10_SB_OPCODE_DCL_RESOURCE, D3D10_SB_OPCODE_DCL_SAMPLER) ||
         is_between(opcode, D3D11_SB_OPCODE_DCL_UNORDERED_ACCESS_VIEW_TYPED,
                    D3D11_SB_OPCODE_DCL_RESOURCE_STRUCTURED);
}

// The tokens that follow an opcode token.
ByteView take_body(ByteReader& reader, uint32_t token) {
  uint64_t length = DECODE_D3D10_SB_TOKENIZED_INSTRUCTION_LENGTH(token);
  uint64_t taken = 1;
  // These two can be too long for the opcode token to say.
  const uint32_t opcode = field(token, D3D10_SB_OPCODE_TYPE_MASK);
  if (opcode == D3D10_SB_OPCODE_CUSTOMDATA || (length == 0 && is_declaration(opcode))) {
    length = reader.get<uint32_t>();
    ++taken;
  }
  if (length < taken) bad_input("an instruction has a length of {}", length);
  return reader.take((length - taken) * kTokenSize);
}

Instruction read_declaration(uint32_t token, ByteReader body) {
  Instruction declaration{.opcode = field(token, D3D10_SB_OPCODE_TYPE_MASK),
                          .dimension = field(token, D3D10_SB_RESOURCE_DIMENSION_MASK)};
  if (DECODE_D3D10_SB_TOKENIZED_INSTRUCTION_LENGTH(token) == 0) {
    bad_input("a declaration has a length of 0");
  }
  skip_extensions(body, token);
  declaration.operands.push_back(read_operand(body, declaration.index_operands));
  declaration.rest = body.rest();
  return declaration;
}

Instruction read_instruction(uint32_t token, ByteReader body) {
  Instruction instruction{.opcode = field(token, D3D10_SB_OPCODE_TYPE_MASK),
                          .saturates = (token & D3D10_SB_INSTRUCTION_SATURATE_MASK) != 0};
  skip_extensions(body, token);
  if (instruction.opcode == D3D11_SB_OPCODE_INTERFACE_CALL) body.take(kTokenSize);  // The method.
  while (!body.done()) {
    instruction.operands.push_back(read_operand(body, instruction.index_operands));
  }
  return instruction;
}

}  // namespace

Program decode_program(ByteView part) {
  ByteReader header(part);
  Program program{.version = header.get<uint32_t>()};
  const auto length = header.get<uint32_t>();
  if (length < 2) bad_input("its program has a length of {}", length);

  for (ByteReader reader(header.take((length - 2) * kTokenSize)); !reader.done();) {
    const auto token = reader.get<uint32_t>();
    const uint32_t opcode = field(token, D3D10_SB_OPCODE_TYPE_MASK);
    const ByteReader body(take_body(reader, token));
    if (declares_memory(opcode)) {
      program.declarations.push_back(read_declaration(token, body));
    } else if (!is_declaration(opcode) && opcode != D3D10_SB_OPCODE_CUSTOMDATA) {
      program.instructions.push_back(read_instruction(token, body));
    }
  }
  return program;
}

}  // namespace fp::dxbc
