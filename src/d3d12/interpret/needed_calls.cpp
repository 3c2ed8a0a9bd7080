#include "d3d12/interpret/needed_calls.h"

namespace fp {
namespace {

void add_root_calls(const Action& action, Bindings& bindings, std::set<uint32_t>& calls) {
  const RootState& root = action.root();
  calls.insert({action.state.pipeline.by, root.signature.by});
  const bool is_known = action.pipeline() && action.objects().root_signature(root.signature.value);
  const std::span<const Binding> reached = bindings.of(action);
  for (const RootArgument& each : root.arguments) {
    if (!is_known || each.type == D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS ||
        std::ranges::contains(reached, each.by, &Binding::set_by))
      calls.insert({each.by, each.heaps_by});
  }
  if (!is_known || std::ranges::any_of(reached, &Reach::in_heap, &Binding::reach))
    calls.insert(action.state.heaps.by);
}

void add_draw_calls(const Action& draw, std::set<uint32_t>& calls) {
  const ListState& state = draw.state;
  const auto add_all = [&](const auto& parts) {
    for (const auto& part : parts) calls.insert(part.by);
  };
  calls.insert(state.targets.by);
  add_all(state.fixed);
  if (draw.has_vertices) add_all(state.vertices);
  if (draw.indexed) calls.insert(state.indices.by);
  if (draw.pipeline() && draw.pipeline()->streams_output) add_all(state.streams);
}

}  // namespace

std::set<uint32_t> calls_needed(const Action& action, Bindings& bindings) {
  std::set calls(action.scope.markers.begin(), action.scope.markers.end());
  calls.insert({action.state.cleared_by, action.state.predicate.by});
  if (action.kind == ActionKind::ClearOutput) calls.insert(action.state.heaps.by);
  if (action.runs_shaders()) add_root_calls(action, bindings, calls);
  if (action.kind == ActionKind::Draw) add_draw_calls(action, calls);
  calls.erase(kNoCall);
  return calls;
}

}  // namespace fp
