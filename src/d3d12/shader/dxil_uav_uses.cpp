#include "d3d12/shader/dxil_uav_uses.h"

#include "d3d12/shader/dxil_operations.h"

namespace fp::dxil {

void find_uav_uses(const Code& code, const Referents& referents, ShaderInfo& info) {
  std::map<uint32_t, std::set<HandleUse>> uses;  // By binding.
  bool changes_unknown = false;
  for (const auto& function : code.functions) {
    for (const Instruction& instruction : function) {
      if (Referents::passes_on(instruction) || instruction.callee.starts_with("llvm.")) continue;
      const HandleUse use = handle_use(instruction);
      for (const ValueId operand : instruction.operands) {
        for (const OrderFlow::Place& place : referents.of(operand)) {
          if (place.kind == OrderFlow::Kind::Uav) uses[place.index].insert(use);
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
  }
  std::set<HandleUse>& heap = uses[info.bindings.size()];
  heap.erase(HandleUse::Describes);
  heap.erase(HandleUse::Reads);
  info.writes_heap = changes_unknown || !heap.empty();
}

}  // namespace fp::dxil
