#include "d3d12/plan/planned.h"

#include "base/text.h"

namespace fp {

void leave_out(const StructureUse& structure, const std::string& why, Plan& plan) {
  const auto& [call, address, region, use] = structure;
  // A slot of an unbounded table may be stale.
  if (why.empty() && use.certainty == Certainty::Inferred) return;
  plan.gaps.push_back({GapKind::Unsupported, call, region.resource,
                       text("the acceleration structure at byte {} is left out: {}", region.first,
                            why.empty() ? "no build of it was seen" : why)});
  // A replay can leave out an instance, or trace against nothing, but not copy from nothing.
  if (!use.shader && use.certainty == Certainty::Declared) plan.leave_out(call);
}

}  // namespace fp
