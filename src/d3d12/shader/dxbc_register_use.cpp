#include "d3d12/shader/dxbc_register_use.h"

#include <algorithm>
#include <map>

// A swizzle always names four components, but most instructions look at fewer lanes, and compilers
// fill the others with anything. Where this file does not know better, all four count.

namespace fp::dxbc {
namespace {

// The lanes that address a resource, by its operand type and id.
using AddressLanes = std::map<std::pair<uint32_t, uint32_t>, Components>;

constexpr Components first_lanes(int count) { return (1 << count) - 1; }

int coordinate_count(const Instruction& declaration) {
  switch (declaration.opcode) {
    case D3D11_SB_OPCODE_DCL_UNORDERED_ACCESS_VIEW_RAW:
    case D3D11_SB_OPCODE_DCL_THREAD_GROUP_SHARED_MEMORY_RAW: return 1;
    case D3D11_SB_OPCODE_DCL_UNORDERED_ACCESS_VIEW_STRUCTURED:
    case D3D11_SB_OPCODE_DCL_THREAD_GROUP_SHARED_MEMORY_STRUCTURED: return 2;
    default: break;
  }
  switch (declaration.dimension) {
    case D3D10_SB_RESOURCE_DIMENSION_BUFFER:
    case D3D10_SB_RESOURCE_DIMENSION_TEXTURE1D: return 1;
    case D3D10_SB_RESOURCE_DIMENSION_TEXTURE1DARRAY:
    case D3D10_SB_RESOURCE_DIMENSION_TEXTURE2D:
    case D3D10_SB_RESOURCE_DIMENSION_TEXTURE2DMS: return 2;
    case D3D10_SB_RESOURCE_DIMENSION_TEXTURE2DARRAY:
    case D3D10_SB_RESOURCE_DIMENSION_TEXTURE2DMSARRAY:
    case D3D10_SB_RESOURCE_DIMENSION_TEXTURE3D:
    case D3D10_SB_RESOURCE_DIMENSION_TEXTURECUBE: return 3;
    default: return 4;
  }
}

bool is_resource(const Operand& operand) {
  return operand.type == D3D10_SB_OPERAND_TYPE_RESOURCE ||
         operand.type == D3D11_SB_OPERAND_TYPE_UNORDERED_ACCESS_VIEW ||
         operand.type == D3D11_SB_OPERAND_TYPE_THREAD_GROUP_SHARED_MEMORY;
}

// Those whose lanes do not line up with their destination's.
bool mixes_lanes(uint32_t opcode) {
  return opcode == D3D10_SB_OPCODE_DP4 ||
         is_between(opcode, D3D11_SB_OPCODE_DADD, D3D11_1_SB_OPCODE_UTOD);
}

Components resource_lanes(const Instruction& instruction, size_t position, Components address) {
  const uint32_t opcode = instruction.opcode;
  switch (opcode) {
    case D3D11_SB_OPCODE_STORE_RAW:
    case D3D11_SB_OPCODE_STORE_STRUCTURED:
      return position + 1 == instruction.operands.size() ? instruction.operands.front().mask
                                                         : first_lanes(1);
    case D3D11_SB_OPCODE_LD_RAW:
    case D3D11_SB_OPCODE_LD_STRUCTURED: return first_lanes(1);
    case D3D10_SB_OPCODE_LD: return address | 0b1000;  // With the mip level.
    case D3D10_SB_OPCODE_LD_MS:
    case D3D11_SB_OPCODE_LD_UAV_TYPED:
    case D3D11_SB_OPCODE_STORE_UAV_TYPED:
    case D3D10_1_SB_OPCODE_GATHER4: return position == 1 ? address : kAllComponents;
    default: break;
  }
  if (is_between(opcode, D3D10_SB_OPCODE_SAMPLE, D3D10_SB_OPCODE_SAMPLE_B)) return address;
  if (is_atomic(opcode)) return position == 1 ? address : first_lanes(1);
  if (is_atomic_with_result(opcode)) return position == 2 ? address : first_lanes(1);
  return kAllComponents;
}

// Whether each lane of its result comes from the same lane of its sources.
bool keeps_lanes_apart(const Instruction& instruction) {
  const uint32_t opcode = instruction.opcode;
  return opcode != D3D10_SB_OPCODE_DP2 && opcode != D3D10_SB_OPCODE_DP3 && !mixes_lanes(opcode) &&
         std::ranges::none_of(instruction.operands, is_resource);
}

// The lanes in which the instruction looks at its operand at `position`.
Components source_lanes(const Instruction& instruction, size_t position,
                        const AddressLanes& addresses) {
  if (instruction.opcode == D3D10_SB_OPCODE_DP2) return first_lanes(2);
  if (instruction.opcode == D3D10_SB_OPCODE_DP3) return first_lanes(3);
  if (mixes_lanes(instruction.opcode)) return kAllComponents;

  const auto resource = std::ranges::find_if(instruction.operands, is_resource);
  if (resource != instruction.operands.end()) {
    const auto found = addresses.find({resource->type, resource->index[0]});
    return resource_lanes(instruction, position,
                          found == addresses.end() ? kAllComponents : found->second);
  }
  Components destinations = 0;
  for (const Operand& operand : instruction.operands) destinations |= operand.mask;
  return destinations != 0 ? destinations : kAllComponents;
}

Temporary read_of(const Operand& source, Components lanes) {
  Temporary read{source.index[0]};
  for (size_t lane = 0; lane < source.swizzle.size(); ++lane) {
    if ((lanes >> lane & 1) != 0) read.components |= 1 << source.swizzle[lane];
  }
  return read;
}

RegisterUse register_use(const Instruction& instruction, const AddressLanes& addresses) {
  RegisterUse use;
  for (size_t i = 0; i < instruction.operands.size(); ++i) {
    const Operand& operand = instruction.operands[i];
    if (operand.type != D3D10_SB_OPERAND_TYPE_TEMP) continue;
    if (operand.mask != 0) {
      use.writes.push_back({operand.index[0], operand.mask});
      continue;
    }
    const Components lanes = source_lanes(instruction, i, addresses);
    if (!keeps_lanes_apart(instruction)) {
      use.reads.push_back(read_of(operand, lanes));
      continue;
    }
    for (Components lane = 1; lane <= lanes; lane <<= 1) {
      if ((lanes & lane) != 0) use.reads.emplace_back(read_of(operand, lane)).feeds = lane;
    }
  }
  for (const Operand& operand : instruction.index_operands) {
    if (operand.type == D3D10_SB_OPERAND_TYPE_TEMP) {
      use.reads.push_back(read_of(operand, first_lanes(1)));
    }
  }
  return use;
}

}  // namespace

std::vector<RegisterUse> register_uses(const Program& program) {
  AddressLanes addresses;
  for (const Instruction& declaration : program.declarations) {
    const Operand& declared = declaration.operands.front();
    addresses[{declared.type, declared.index[0]}] = first_lanes(coordinate_count(declaration));
  }
  std::vector<RegisterUse> uses;
  uses.reserve(program.instructions.size());
  for (const Instruction& instruction : program.instructions) {
    uses.push_back(register_use(instruction, addresses));
  }
  return uses;
}

}  // namespace fp::dxbc
