#include "d3d12/shader/dxil_uav_uses.h"

#include "d3d12/shader/dxil_operations.h"

namespace fp::dxil {

void find_uav_uses(const Code& code, const Referents& referents, const IndexTracer& indices,
                   ShaderInfo& info) {
  std::map<uint32_t, std::set<HandleUse>> uses;  // By binding.
  std::map<uint32_t, std::set<std::optional<UniformIndex>>> changed;
  bool changes_unknown = false;
  for (const auto& function : code.functions) {
    for (const Instruction& instruction : function) {
      if (Referents::passes_on(instruction) || instruction.callee.starts_with("llvm.")) continue;
      const HandleUse use = handle_use(instruction);
      for (const ValueId operand : instruction.operands) {
        for (const OrderFlow::Place& place : referents.of(operand)) {
          if (place.kind != OrderFlow::Kind::Uav) continue;
          uses[place.index].insert(use);
          if (use != HandleUse::Describes && use != HandleUse::Reads)
            changed[place.index].insert(indices.index_of(operand));
        }
      }
      if (use != HandleUse::Stores && use != HandleUse::Atomic && use != HandleUse::Counts)
        continue;
      changes_unknown |= referents.of(instruction.operand(kHandleOperand)).empty();
      info.order_dependent |= use == HandleUse::Counts;
    }
  }

  for (uint32_t index = 0; index < info.bindings.size(); ++index) {
    ShaderBinding& binding = info.bindings[index];
    const std::set<HandleUse>& found = uses[index];
    binding.atomic = found.contains(HandleUse::Atomic);
    binding.counted |= found.contains(HandleUse::Counts);
    if (changes_unknown || found.empty() || found.contains(HandleUse::Unknown)) continue;
    binding.written = binding.atomic || found.contains(HandleUse::Stores);
    binding.counted = found.contains(HandleUse::Counts);
    if (binding.count > 1) binding.changed_at = all_or_none(changed[index]);
  }
  const uint32_t heap = info.bindings.size();
  info.writes_heap = changes_unknown || !changed[heap].empty();
  if (!changes_unknown && !uses[heap].contains(HandleUse::Unknown))
    info.heap_changed_at = all_or_none(changed[heap]);
}

}  // namespace fp::dxil
