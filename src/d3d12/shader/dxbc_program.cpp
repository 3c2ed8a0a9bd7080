#include "d3d12/shader/dxbc_program.h"

#include "base/error.h"
#include "format/byte_stream.h"

namespace fp::dxbc {
namespace {

static_assert(std::to_underlying(Opcode::DclResource) == D3D10_SB_OPCODE_DCL_RESOURCE);
static_assert(std::to_underlying(Opcode::Sync) == D3D11_SB_OPCODE_SYNC);
static_assert(std::size(kOpcodes) == D3DWDDM1_3_SB_OPCODE_RESERVED0);

// Opcodes and operands alike continue for as long as a token's top bit is set.
void read_extensions(ByteReader& reader, uint32_t token, auto take) {
  while ((token & D3D10_SB_OPCODE_EXTENDED_MASK) != 0) take(token = reader.get<uint32_t>());
}

void decode_components(uint32_t token, Operand& operand) {
  operand.swizzle = {0, 1, 2, 3};
  switch (bits_under(token, D3D10_SB_OPERAND_4_COMPONENT_SELECTION_MODE_MASK)) {
    case D3D10_SB_OPERAND_4_COMPONENT_MASK_MODE:
      operand.selects = Operand::Selects::Mask;
      operand.mask = bits_under(token, D3D10_SB_OPERAND_4_COMPONENT_MASK_MASK);
      break;
    case D3D10_SB_OPERAND_4_COMPONENT_SWIZZLE_MODE:
      operand.selects = Operand::Selects::Swizzle;
      for (uint32_t lane = 0; lane < operand.swizzle.size(); ++lane)
        operand.swizzle[lane] = DECODE_D3D10_SB_OPERAND_4_COMPONENT_SWIZZLE_SOURCE(token, lane);
      break;
    default:
      operand.selects = Operand::Selects::One;
      operand.swizzle.fill(DECODE_D3D10_SB_OPERAND_4_COMPONENT_SELECT_1(token));
  }
}

// An instruction has at most 127 tokens, which bounds the recursion.
Operand read_operand(ByteReader& reader, std::vector<Operand>& index_operands) {
  const auto token = reader.get<uint32_t>();
  Operand operand{.type = bits_under(token, D3D10_SB_OPERAND_TYPE_MASK),
                  .indices = bits_under(token, D3D10_SB_OPERAND_INDEX_DIMENSION_MASK)};
  read_extensions(reader, token, [&](uint32_t more) {
    const uint32_t modifier = bits_under(more, D3D10_SB_OPERAND_MODIFIER_MASK);
    operand.negated |= (modifier & D3D10_SB_OPERAND_MODIFIER_NEG) != 0;
    operand.absolute |= (modifier & D3D10_SB_OPERAND_MODIFIER_ABS) != 0;
  });
  const bool is_vector =
      bits_under(token, D3D10_SB_OPERAND_NUM_COMPONENTS_MASK) == D3D10_SB_OPERAND_4_COMPONENT;
  if (is_vector) decode_components(token, operand);
  if (operand.type == D3D10_SB_OPERAND_TYPE_IMMEDIATE32 ||
      operand.type == D3D10_SB_OPERAND_TYPE_IMMEDIATE64) {
    const size_t words = is_vector ? 4 : operand.type == D3D10_SB_OPERAND_TYPE_IMMEDIATE64 ? 2 : 1;
    for (size_t lane = 0; lane < operand.literal.size(); ++lane)
      operand.literal[lane] = lane < words ? reader.get<uint32_t>() : operand.literal[lane - words];
    operand.swizzle = {0, 1, 2, 3};
  }
  for (uint32_t i = 0; i < operand.indices; ++i) {
    switch (bits_under(token, D3D10_SB_OPERAND_INDEX_REPRESENTATION_MASK(i))) {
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

bool declares_operand(Opcode opcode) {
  return is_between(opcode, Opcode::DclResource, Opcode::DclIndexrange) ||
         is_between(opcode, Opcode::DclInput, Opcode::DclOutputSiv) ||
         is_between(opcode, Opcode::DclUavTyped, Opcode::DclResourceStructured) ||
         opcode == Opcode::DclStream;
}

// The tokens that follow an opcode token.
ByteView take_body(ByteReader& reader, const Instruction& instruction) {
  uint64_t length = DECODE_D3D10_SB_TOKENIZED_INSTRUCTION_LENGTH(instruction.token);
  uint64_t taken = 1;
  // These can be too long for the opcode token to say.
  if (instruction.opcode == Opcode::CustomData ||
      (length == 0 &&
       is_between(instruction.opcode, Opcode::DclFunctionBody, Opcode::DclInterface))) {
    length = reader.get<uint32_t>();
    ++taken;
  }
  if (length < taken) bad_input("an instruction has a length of {}", length);
  return reader.take((length - taken) * kWord);
}

void read_body(ByteReader body, Instruction& into) {
  if (into.opcode != Opcode::CustomData) {
    read_extensions(body, into.token, [&](uint32_t more) {
      if (bits_under(more, D3D10_SB_EXTENDED_OPCODE_TYPE_MASK) !=
          D3D10_SB_EXTENDED_OPCODE_SAMPLE_CONTROLS)
        return;
      for (int axis = 0; axis < 3; ++axis)
        into.texel_offset[axis] =
            static_cast<int8_t>((DECODE_IMMEDIATE_D3D10_SB_ADDRESS_OFFSET(axis, more) ^ 8) - 8);
    });
  }
  if (into.opcode == Opcode::Fcall) into.words.push_back(body.get<uint32_t>());
  if (declares_operand(into.opcode))
    into.operands.push_back(read_operand(body, into.index_operands));
  while (!body.done()) {
    if (is_declaration(into.opcode)) {
      into.words.push_back(body.get<uint32_t>());
    } else {
      into.operands.push_back(read_operand(body, into.index_operands));
    }
  }
}

}  // namespace

const Operand& Instruction::operand(size_t place) const {
  if (place >= operands.size()) bad_input("an instruction {} lacks an operand", facts().name);
  return operands[place];
}

uint32_t Instruction::word(size_t place) const {
  if (place >= words.size()) bad_input("a declaration {} is too short", facts().name);
  return words[place];
}

Program decode_program(ByteView part) {
  ByteReader header(part);
  Program program{.version = header.get<uint32_t>()};
  const uint32_t major = DECODE_D3D10_SB_TOKENIZED_PROGRAM_MAJOR_VERSION(program.version);
  const uint32_t minor = DECODE_D3D10_SB_TOKENIZED_PROGRAM_MINOR_VERSION(program.version);
  if (major != 4 && major != 5) bad_input("{}.{} is not a shader model of DXBC", major, minor);
  program.has_ranges = major == 5 && minor >= 1;
  const auto length = header.get<uint32_t>();
  if (length < 2) bad_input("its program has a length of {}", length);
  uint32_t number = 0;
  for (ByteReader reader(header.take((length - 2) * kWord)); !reader.done();) {
    Instruction& added = program.instructions.emplace_back();
    added.offset = reader.rest().data() - part.data();
    added.token = reader.get<uint32_t>();
    const uint32_t opcode = added.field(D3D10_SB_OPCODE_TYPE_MASK);
    if (opcode >= std::size(kOpcodes)) bad_input("{} is not an instruction of DXBC", opcode);
    added.opcode = static_cast<Opcode>(opcode);
    if (!is_declaration(added.opcode)) added.number = number++;
    read_body(ByteReader(take_body(reader, added)), added);
  }
  return program;
}

}  // namespace fp::dxbc
