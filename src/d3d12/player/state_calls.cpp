#include "d3d12/player/state_calls.h"

namespace fp {
namespace {

constexpr size_t kRecentCalls = 128;

std::set<uint32_t> calls_in_effect(const ListState& state) {
  std::set calls{state.cleared_by, state.pipeline.by, state.heaps.by, state.indices.by,
                 state.targets.by};
  const auto add_all = [&](const auto& parts) {
    for (const auto& part : parts) calls.insert(part.by);
  };
  for (const RootState* root : {&state.graphics, &state.compute}) {
    calls.insert(root->signature.by);
    for (const RootArgument& each : root->arguments) calls.insert({each.by, each.heaps_by});
  }
  add_all(state.set_vertices());
  add_all(state.streams);
  add_all(state.fixed);
  return calls;
}

}  // namespace

void StateCalls::see(const Action& action) {
  if (action.kind != ActionKind::State) return;
  calls_.push_back({action.number, action.encoded});
  if (calls_.size() < older_ + kRecentCalls) return;
  const auto recent = calls_.begin() + static_cast<ptrdiff_t>(older_);
  const auto is_replaced = [&](const Call& call) { return !in_effect_.contains(call.number); };
  calls_.erase(std::remove_if(calls_.begin(), recent, is_replaced), recent);
  older_ = calls_.size();
  in_effect_ = calls_in_effect(action.state);
}

}  // namespace fp
