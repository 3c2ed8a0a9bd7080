#include "d3d12/shader/dxbc_atomics.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "d3d12/shader/dxbc_control_flow.h"
#include "d3d12/shader/dxbc_register_use.h"

namespace fp::dxbc {
namespace {

// The components of one register that hold an atomic's result when an instruction starts.
struct Arrival {
  size_t instruction = 0;
  Components held = 0;
};

Components components_of(const std::vector<Temporary>& temporaries, uint32_t index) {
  Components components = 0;
  for (const Temporary& temporary : temporaries) {
    if (temporary.index == index) components |= temporary.components;
  }
  return components;
}

bool reaches_a_read(uint32_t temporary, std::vector<Arrival> pending,
                    const std::vector<RegisterUse>& uses,
                    const std::vector<std::vector<size_t>>& next) {
  std::vector<Components> seen(next.size());
  while (!pending.empty()) {
    auto [index, held] = pending.back();
    pending.pop_back();
    held &= ~seen[index];
    seen[index] |= held;
    if (index < uses.size()) {
      if ((held & components_of(uses[index].reads, temporary)) != 0) return true;
      held &= ~components_of(uses[index].writes, temporary);
    }
    if (held == 0) continue;
    for (const size_t successor : next[index]) pending.push_back({successor, held});
  }
  return false;
}

}  // namespace

bool reads_atomic_result(const Program& program) {
  std::map<uint32_t, std::vector<Arrival>> results;  // By register.
  for (size_t i = 0; i < program.instructions.size(); ++i) {
    const Instruction& instruction = program.instructions[i];
    if (!is_atomic_with_result(instruction.opcode) || instruction.operands.empty()) continue;
    const Operand& result = instruction.operands.front();
    if (result.type == D3D10_SB_OPERAND_TYPE_NULL) continue;
    if (result.type != D3D10_SB_OPERAND_TYPE_TEMP) return true;  // An output, or an array.
    if (result.index[0] >= D3D12_COMMONSHADER_TEMP_REGISTER_COUNT) {
      bad_input("r{} is past the last temporary register", result.index[0]);
    }
    results[result.index[0]].push_back({i + 1, result.mask});
  }
  if (results.empty()) return false;

  const auto uses = register_uses(program);
  const auto next = successors(program.instructions);
  return std::ranges::any_of(results, [&](const auto& entry) {
    return reaches_a_read(entry.first, entry.second, uses, next);
  });
}

}  // namespace fp::dxbc
