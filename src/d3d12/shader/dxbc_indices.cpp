#include "d3d12/shader/dxbc_indices.h"

#include <algorithm>
#include <set>

#include "d3d12/shader/dxbc_control_flow.h"

namespace fp::dxbc {
namespace {

// A compiler leaves at most a move and an addition between a constant and its use.
constexpr int kLongestChain = 4;
constexpr int64_t kMostSteps = 1'000'000;

class IndexTracer {
 public:
  IndexTracer(const Program& program, const std::map<uint32_t, uint32_t>& constant_spaces)
      : code_(program.instructions), constant_spaces_(constant_spaces) {
    const auto next = successors(code_);
    previous_.resize(next.size());
    for (size_t from = 0; from < next.size(); ++from) {
      for (const size_t to : next[from]) previous_[to].push_back(from);
    }
  }

  std::optional<UniformIndex> register_of(const Operand& uav, size_t at) {
    const UniformIndex fixed{.addend = uav.index[1]};
    if (!uav.added[1]) return fixed;
    return sum(fixed, value_of(code_[at].index_operands[*uav.added[1]], 0, at, kLongestChain));
  }

 private:
  static std::optional<UniformIndex> sum(std::optional<UniformIndex> a,
                                         std::optional<UniformIndex> b) {
    if (!a || !b || (a->word && b->word)) return std::nullopt;
    return UniformIndex{.word = a->word ? a->word : b->word, .addend = a->addend + b->addend};
  }

  std::optional<UniformIndex> value_of(const Operand& source, size_t lane, size_t at, int chain) {
    if (source.modified || source.added != Operand{}.added) return std::nullopt;
    if (source.type == D3D10_SB_OPERAND_TYPE_IMMEDIATE32)
      return UniformIndex{.addend = source.literal[lane]};
    const auto [id, buffer, row] = source.index;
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
  const std::map<uint32_t, uint32_t>& constant_spaces_;
  std::vector<std::vector<size_t>> previous_;
  int64_t steps_left_ = kMostSteps;
};

}  // namespace

std::map<uint32_t, UniformIndices> changed_indices(
    const Program& program, const std::map<uint32_t, uint32_t>& constant_spaces) {
  IndexTracer tracer(program, constant_spaces);
  std::map<uint32_t, std::set<std::optional<UniformIndex>>> found;
  for (size_t at = 0; at < program.instructions.size(); ++at) {
    const Instruction& instruction = program.instructions[at];
    if (!is_store(instruction.opcode) && !changes_counter(instruction.opcode)) continue;
    for (const Operand& operand : instruction.operands) {
      if (operand.type == D3D11_SB_OPERAND_TYPE_UNORDERED_ACCESS_VIEW)
        found[operand.index[0]].insert(tracer.register_of(operand, at));
    }
  }
  std::map<uint32_t, UniformIndices> all;
  for (const auto& [id, indices] : found) all[id] = all_or_none(indices);
  return all;
}

}  // namespace fp::dxbc
