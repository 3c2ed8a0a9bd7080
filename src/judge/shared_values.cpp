#include "judge/shared_values.h"

#include <algorithm>

namespace fp::judge {
namespace {

using ir::Code;

std::span<const ir::Value> handed_across(const ir::Module& module, const ir::Op& op) {
  const auto how = op.as<ir::Sampling>();
  if (op.code == Code::Sample &&
      (how == ir::Sampling::Implicit || how == ir::Sampling::LevelOfDetail))
    return std::span(op.operands).subspan(ir::SampleOperand::U, 3);
  const bool crosses = (op.code >= Code::Derivative && op.code <= Code::WavePrefix) ||
                       ((op.code == Code::Store || op.code == Code::Atomic) &&
                        module.variables[op.place].space == ir::Space::Group);
  return crosses ? op.operands : std::span<const ir::Value>();
}

}  // namespace

std::vector<bool> shared_values(const ir::Module& module) {
  std::vector<ir::Value> open;
  for (const ir::Value value : module.values())
    std::ranges::copy(handed_across(module, module[value]), std::back_inserter(open));
  // What has come through a branch or an array rests on every branch, and on every store.
  bool has_all = false;
  const auto add_all = [&] {
    if (std::exchange(has_all, true)) return;
    for (const ir::Value value : module.values()) {
      if (module[value].code == Code::Branch || module[value].code == Code::Store)
        open.push_back(value);
    }
  };
  if (!open.empty() && module.stage != Stage::Pixel) add_all();
  std::vector<bool> is_shared(module.ops.size());
  while (!open.empty()) {
    const ir::Value value = open.back();
    open.pop_back();
    if (is_shared[value]) continue;
    is_shared[value] = true;
    const ir::Op& op = module[value];
    std::ranges::copy(op.operands, std::back_inserter(open));
    if (op.code == Code::Phi || op.code == Code::Load) add_all();
  }
  return is_shared;
}

}  // namespace fp::judge
