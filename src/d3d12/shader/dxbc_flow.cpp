#include "d3d12/shader/dxbc_flow.h"

#include <bit>
#include <optional>

#include "base/error.h"
#include "d3d12/shader/dxbc_control_flow.h"
#include "d3d12/shader/dxbc_register_use.h"

namespace fp::dxbc {
namespace {

using Kind = OrderFlow::Kind;
using Place = OrderFlow::Place;

constexpr uint32_t kLanes = 4;

bool has_condition(uint32_t opcode) {
  switch (opcode) {
    case D3D10_SB_OPCODE_IF:
    case D3D10_SB_OPCODE_SWITCH:
    case D3D10_SB_OPCODE_BREAKC:
    case D3D10_SB_OPCODE_CONTINUEC:
    case D3D10_SB_OPCODE_RETC:
    case D3D10_SB_OPCODE_CALLC:
    case D3D10_SB_OPCODE_DISCARD: return true;
    default: return false;
  }
}

// With no operand that names an output.
bool shapes_primitives(uint32_t opcode) {
  return opcode == D3D10_SB_OPCODE_DISCARD || opcode == D3D10_SB_OPCODE_EMIT ||
         opcode == D3D10_SB_OPCODE_CUT || opcode == D3D10_SB_OPCODE_EMITTHENCUT ||
         is_between(opcode, D3D11_SB_OPCODE_EMIT_STREAM, D3D11_SB_OPCODE_EMITTHENCUT_STREAM);
}

Place component(uint32_t temporary, uint32_t lane) {
  if (temporary >= D3D12_COMMONSHADER_TEMP_REGISTER_COUNT)
    bad_input("r{} is past the last temporary register", temporary);
  return {Kind::Register, temporary * kLanes + lane};
}

std::optional<Place> output_of(const Operand& operand, Stage stage) {
  switch (operand.type) {
    case D3D10_SB_OPERAND_TYPE_OUTPUT:
      if (stage == Stage::Pixel && operand.index[0] < D3D12_SIMULTANEOUS_RENDER_TARGET_COUNT)
        return Place{Kind::Target, operand.index[0]};
      [[fallthrough]];
    case D3D10_SB_OPERAND_TYPE_OUTPUT_DEPTH:
    case D3D10_SB_OPERAND_TYPE_OUTPUT_COVERAGE_MASK:
    case D3D11_SB_OPERAND_TYPE_OUTPUT_DEPTH_GREATER_EQUAL:
    case D3D11_SB_OPERAND_TYPE_OUTPUT_DEPTH_LESS_EQUAL:
    case D3D11_SB_OPERAND_TYPE_OUTPUT_STENCIL_REF: return Place{Kind::Outputs};
    default: return std::nullopt;
  }
}

// Arrays and group-shared memory are each numbered from 0.
Place array_of(const Operand& operand) { return {Kind::Memory, operand.index[0] * 2}; }
Place shared_memory_of(const Operand& operand) { return {Kind::Memory, operand.index[0] * 2 + 1}; }

// What an instruction reads and writes, apart from the temporary registers.
struct OtherPlaces {
  std::vector<Place> read;
  std::vector<Place> computed;  // Its destinations.
  std::vector<Place> stored;    // The memory of a store or an atomic.
};

OtherPlaces other_places(const Instruction& instruction, Stage stage,
                         const std::map<uint32_t, size_t>& bindings) {
  const uint32_t opcode = instruction.opcode;
  OtherPlaces places;
  const auto add_memory = [&](Place place) {
    if (opcode == D3D11_SB_OPCODE_BUFINFO || opcode == D3D10_SB_OPCODE_RESINFO) return;
    (is_store(opcode) || changes_counter(opcode) ? places.stored : places.read).push_back(place);
  };
  for (const Operand& operand : instruction.operands) {
    if (operand.type == D3D11_SB_OPERAND_TYPE_UNORDERED_ACCESS_VIEW) {
      add_memory({changes_counter(opcode) ? Kind::Counter : Kind::Uav,
                  static_cast<uint32_t>(bindings.at(operand.index[0]))});
    } else if (operand.type == D3D11_SB_OPERAND_TYPE_THREAD_GROUP_SHARED_MEMORY) {
      add_memory(shared_memory_of(operand));
    } else if (operand.type == D3D10_SB_OPERAND_TYPE_INDEXABLE_TEMP) {
      (operand.mask != 0 ? places.computed : places.read).push_back(array_of(operand));
    } else if (const std::optional<Place> output = output_of(operand, stage)) {
      places.computed.push_back(*output);
    }
  }
  for (const Operand& operand : instruction.index_operands) {
    if (operand.type == D3D10_SB_OPERAND_TYPE_INDEXABLE_TEMP)
      places.read.push_back(array_of(operand));
  }
  if (has_condition(opcode)) places.computed.push_back({Kind::Branch});
  if (shapes_primitives(opcode)) places.computed.push_back({Kind::Outputs});
  return places;
}

OrderFlow::Step step_of(const Instruction& instruction, const RegisterUse& use,
                        const OtherPlaces& places) {
  const uint32_t opcode = instruction.opcode;
  OrderFlow::Step step;
  const auto add = [&](Place to, Components lanes, bool shows_order) {
    std::vector<Place> from = places.read;
    if (shows_order) from.push_back({Kind::Order});
    for (const Temporary& read : use.reads) {
      for (uint32_t lane = 0; lane < kLanes && (read.feeds & lanes) != 0; ++lane) {
        if ((read.components >> lane & 1) != 0) from.push_back(component(read.index, lane));
      }
    }
    step.writes.push_back({to, std::move(from)});
  };
  const bool returns_order = is_atomic_with_result(opcode) || changes_counter(opcode);
  for (const Temporary& written : use.writes) {
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      if ((written.components >> lane & 1) != 0)
        add(component(written.index, lane), 1 << lane, returns_order);
    }
  }
  for (const Place& place : places.computed) add(place, kAllComponents, returns_order);
  for (const Place& place : places.stored) add(place, kAllComponents, is_exchange(opcode));
  const bool is_raw = opcode == D3D11_SB_OPCODE_STORE_RAW && !instruction.operands.empty();
  step.stored_bytes = sizeof(uint32_t) * (is_raw ? std::popcount(instruction.operands[0].mask) : 1);
  return step;
}

}  // namespace

OrderFlow flow_of(const Program& program, Stage stage, const std::map<uint32_t, size_t>& bindings) {
  OrderFlow flow{.next = successors(program.instructions)};
  flow.steps.resize(flow.next.size());
  const std::vector<RegisterUse> uses = register_uses(program);
  for (size_t i = 0; i < uses.size(); ++i) {
    const Instruction& instruction = program.instructions[i];
    flow.steps[i] = step_of(instruction, uses[i], other_places(instruction, stage, bindings));
  }
  return flow;
}

}  // namespace fp::dxbc
