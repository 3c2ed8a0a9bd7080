#include "d3d12/shader/dxbc_shader.h"

#include <algorithm>
#include <map>
#include <optional>

#include "base/error.h"
#include "d3d12/shader/dxbc_flow.h"
#include "d3d12/shader/dxbc_indices.h"
#include "d3d12/shader/program_fields.h"
#include "format/byte_stream.h"

namespace fp {
namespace {

using namespace dxbc;

std::optional<D3D12_DESCRIPTOR_RANGE_TYPE> operand_range(const Operand& operand) {
  switch (operand.type) {
    case D3D10_SB_OPERAND_TYPE_RESOURCE: return D3D12_DESCRIPTOR_RANGE_TYPE_SRV;
    case D3D11_SB_OPERAND_TYPE_UNORDERED_ACCESS_VIEW: return D3D12_DESCRIPTOR_RANGE_TYPE_UAV;
    case D3D10_SB_OPERAND_TYPE_CONSTANT_BUFFER: return D3D12_DESCRIPTOR_RANGE_TYPE_CBV;
    case D3D10_SB_OPERAND_TYPE_SAMPLER: return D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER;
    default: return std::nullopt;
  }
}

uint32_t space_of(const Instruction& declaration) {
  ByteReader reader(declaration.rest);
  if (declaration.opcode != D3D10_SB_OPCODE_DCL_SAMPLER &&
      declaration.opcode != D3D11_SB_OPCODE_DCL_RESOURCE_RAW &&
      declaration.opcode != D3D11_SB_OPCODE_DCL_UNORDERED_ACCESS_VIEW_RAW) {
    reader.take(sizeof(uint32_t));  // A size, a stride or a type of texel.
  }
  return reader.get<uint32_t>();
}

bool has_ranges(uint32_t version) {
  const uint32_t major = DECODE_D3D10_SB_TOKENIZED_PROGRAM_MAJOR_VERSION(version);
  const uint32_t minor = DECODE_D3D10_SB_TOKENIZED_PROGRAM_MINOR_VERSION(version);
  if (major != 4 && major != 5) bad_input("{}.{} is not a shader model of DXBC", major, minor);
  return major == 5 && minor >= 1;
}

bool takes_turns(const Instruction& instruction) {
  const uint32_t opcode = instruction.opcode;
  return is_atomic_with_result(opcode) || is_exchange(opcode) || changes_counter(opcode);
}

}  // namespace

ShaderInfo read_dxbc_shader(ByteView part) {
  const Program program = decode_program(part);
  const bool ranged = has_ranges(program.version);
  ShaderInfo info{.stage = stage_of_version(program.version)};

  std::map<uint32_t, size_t> binding_of_uav;
  std::vector<const Instruction*> declarations;
  for (const Instruction& declaration : program.declarations) {
    const auto type = operand_range(declaration.operands.front());
    if (!type) continue;
    const auto [id, first, last] = declaration.operands.front().index;
    if (type == D3D12_DESCRIPTOR_RANGE_TYPE_UAV) binding_of_uav[id] = info.bindings.size();
    info.bindings.push_back(ranged ? binding_of_range(*type, space_of(declaration), first, last)
                                   : binding_of_range(*type, 0, id, id));
    declarations.push_back(&declaration);
    if (declaration.opcode == D3D11_SB_OPCODE_DCL_UNORDERED_ACCESS_VIEW_STRUCTURED)
      info.bindings.back().stride = ByteReader(declaration.rest).get<uint32_t>();
  }

  for (const Instruction& instruction : program.instructions) {
    for (const Operand& operand : instruction.operands) {
      if (operand.type != D3D11_SB_OPERAND_TYPE_UNORDERED_ACCESS_VIEW) continue;
      const auto found = binding_of_uav.find(operand.index[0]);
      if (found == binding_of_uav.end())
        bad_input("u{} is used but not declared", operand.index[0]);
      info.bindings[found->second].written |= is_store(instruction.opcode);
      info.bindings[found->second].counted |= changes_counter(instruction.opcode);
      info.bindings[found->second].atomic |=
          is_atomic(instruction.opcode) || is_atomic_with_result(instruction.opcode);
    }
  }
  find_indices(program, ranged, declarations, info.bindings);
  info.order_dependent = std::ranges::any_of(info.bindings, &ShaderBinding::counted);
  if (std::ranges::any_of(program.instructions, takes_turns))
    follow_order(flow_of(program, info.stage, binding_of_uav), info);
  return info;
}

}  // namespace fp
