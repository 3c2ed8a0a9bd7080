#include "d3d12/shader/dxbc_indices.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "d3d12/shader/dxbc_control_flow.h"
#include "format/byte_stream.h"

namespace fp::dxbc {
namespace {

// A compiler leaves at most a move and an addition between a constant and its use.
constexpr int kLongestChain = 4;
constexpr int64_t kMostSteps = 1'000'000;

class RegisterTracer {
 public:
  RegisterTracer(const Program& program, bool has_ranges,
                 const std::map<uint32_t, uint32_t>& constant_spaces)
      : code_(program.instructions), has_ranges_(has_ranges), constant_spaces_(constant_spaces) {
    const auto next = successors(code_);
    previous_.resize(next.size());
    for (size_t from = 0; from < next.size(); ++from) {
      for (const size_t to : next[from]) previous_[to].push_back(from);
    }
  }

  std::optional<UniformIndex> register_of(const Operand& uav, size_t at) {
    const UniformIndex fixed{.addend = uav.index[1]};
    if (!uav.added[1]) return fixed;
    return sum(fixed, value_of(code_[at].index_operands[*uav.added[1]], 0, at));
  }

  std::optional<UniformIndex> value_of(const Operand& source, size_t lane, size_t at,
                                       int chain = kLongestChain) {
    if (source.modified || source.added != Operand{}.added) return std::nullopt;
    if (source.type == D3D10_SB_OPERAND_TYPE_IMMEDIATE32)
      return UniformIndex{.addend = source.literal[lane]};
    const uint32_t id = source.index[0];
    const uint32_t buffer = source.index[has_ranges_ ? 1 : 0];
    const uint32_t row = source.index[has_ranges_ ? 2 : 1];
    const uint8_t component = source.swizzle[lane];
    if (source.type == D3D10_SB_OPERAND_TYPE_CONSTANT_BUFFER && constant_spaces_.contains(id))
      return UniformIndex{.word = {{constant_spaces_.at(id), buffer, row * 4 + component}}};
    if (source.type != D3D10_SB_OPERAND_TYPE_TEMP || chain == 0) return std::nullopt;

    const std::optional<size_t> writer = only_writer(id, component, at);
    if (!writer) return std::nullopt;
    const Instruction& wrote = code_[*writer];
    if (wrote.saturates || wrote.operands[0].modified) return std::nullopt;
    const auto operand = [&](size_t index) {
      return value_of(wrote.operands[index], component, *writer, chain - 1);
    };
    if (wrote.opcode == D3D10_SB_OPCODE_MOV && wrote.operands.size() == 2) return operand(1);
    if (wrote.opcode == D3D10_SB_OPCODE_IADD && wrote.operands.size() == 3)
      return sum(operand(1), operand(2));
    return std::nullopt;
  }

 private:
  static std::optional<UniformIndex> sum(std::optional<UniformIndex> a,
                                         std::optional<UniformIndex> b) {
    if (!a || !b || (a->word && b->word)) return std::nullopt;
    return UniformIndex{.word = a->word ? a->word : b->word, .addend = a->addend + b->addend};
  }

  // The instruction that was the last to write that component on every way to `at`.
  std::optional<size_t> only_writer(uint32_t temporary, uint8_t component, size_t at) {
    const auto writes = [&](const Operand& each) {
      return each.type == D3D10_SB_OPERAND_TYPE_TEMP && each.index[0] == temporary &&
             (each.mask >> component & 1) != 0;
    };
    std::optional<size_t> writer;
    std::set<size_t> seen;
    for (std::vector open{at}; !open.empty();) {
      const size_t here = open.back();
      open.pop_back();
      if (here == 0) return std::nullopt;
      for (const size_t before : previous_[here]) {
        if (--steps_left_ < 0) return std::nullopt;
        if (!seen.insert(before).second) continue;
        if (before >= code_.size() || std::ranges::none_of(code_[before].operands, writes)) {
          open.push_back(before);
        } else if (std::exchange(writer, before)) {
          return std::nullopt;
        }
      }
    }
    return writer;
  }

  const std::vector<Instruction>& code_;
  bool has_ranges_;
  const std::map<uint32_t, uint32_t>& constant_spaces_;
  std::vector<std::vector<size_t>> previous_;
  int64_t steps_left_ = kMostSteps;
};

// The operand that says where in a raw or structured buffer. Null for any other use of one.
const Operand* place_operand(const Instruction& instruction) {
  const uint32_t opcode = instruction.opcode;
  const bool loads = opcode == D3D11_SB_OPCODE_LD_RAW || opcode == D3D11_SB_OPCODE_LD_STRUCTURED;
  const size_t position = is_atomic_with_result(opcode) ? 2 : 1;
  return (loads || is_store(opcode)) && position < instruction.operands.size()
             ? &instruction.operands[position]
             : nullptr;
}

// 0 if it is of no raw or structured buffer.
uint32_t declared_stride(const Instruction& declaration) {
  switch (declaration.opcode) {
    case D3D11_SB_OPCODE_DCL_RESOURCE_RAW:
    case D3D11_SB_OPCODE_DCL_UNORDERED_ACCESS_VIEW_RAW: return 1;
    case D3D11_SB_OPCODE_DCL_RESOURCE_STRUCTURED:
    case D3D11_SB_OPCODE_DCL_UNORDERED_ACCESS_VIEW_STRUCTURED:
      return ByteReader(declaration.rest).get<uint32_t>();
    default: return 0;
  }
}

}  // namespace

void find_indices(const Program& program, bool has_ranges,
                  std::span<const Instruction* const> declarations,
                  std::span<ShaderBinding> bindings) {
  struct Traced {
    ShaderBinding* binding;
    std::set<std::optional<UniformIndex>> found;
  };
  std::map<std::pair<uint32_t, uint32_t>, Traced> traced;  // By the operand's type and id.
  std::map<uint32_t, uint32_t> constant_spaces;
  for (const auto& [declaration, binding] : std::views::zip(declarations, bindings)) {
    const Operand& declared = declaration->operands.front();
    if (binding.type == D3D12_DESCRIPTOR_RANGE_TYPE_CBV)
      constant_spaces[declared.index[0]] = binding.space;
    binding.used_at.stride = declared_stride(*declaration);
    if (binding.count > 1 ? binding.written || binding.counted : binding.used_at.stride != 0)
      traced[{declared.type, declared.index[0]}].binding = &binding;
  }
  if (traced.empty()) return;

  RegisterTracer tracer(program, has_ranges, constant_spaces);
  for (size_t at = 0; at < program.instructions.size(); ++at) {
    const Instruction& instruction = program.instructions[at];
    for (const Operand& operand : instruction.operands) {
      const auto each = traced.find({operand.type, operand.index[0]});
      if (each == traced.end() || each->second.found.contains(std::nullopt)) continue;
      auto& [binding, found] = each->second;
      if (binding->count == 1) {
        const Operand* place = place_operand(instruction);
        found.insert(place ? tracer.value_of(*place, 0, at) : std::nullopt);
      } else if (is_store(instruction.opcode) || changes_counter(instruction.opcode)) {
        found.insert(tracer.register_of(operand, at));
      }
    }
  }
  for (const auto& [binding, found] : traced | std::views::values)
    (binding->count == 1 ? binding->used_at.indices : binding->changed_at) = all_or_none(found);
}

}  // namespace fp::dxbc
