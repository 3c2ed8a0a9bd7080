#include "d3d12/record/watched_shaders.h"

#include "base/error.h"
#include "d3d12/api/calls.h"
#include "d3d12/record/live_host.h"
#include "d3d12/record/registry.h"

namespace fp::record {
namespace {

std::optional<Hash> compute_shader_of(ObjectId pipeline) try {
  const ObjectPtr object = registry().find(pipeline);
  const Creation* creation = object ? object->as<Creation>() : nullptr;
  if (!creation || creation->shaders.size() != 1) return std::nullopt;
  const Shader& shader = *creation->shaders[0];
  if (read_shader(shader.bytes).stage != Stage::Compute) return std::nullopt;
  return shader.hash;
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace

bool WatchedShaders::any_dispatched(const std::vector<SubmittedList>& lists) {
  bool any = false;
  interpret(tapes_of(lists), no_objects(), [&](const Action& action) {
    // With no objects, an indirect dispatch is of the kind Other.
    if (action.kind == ActionKind::Dispatch || action.kind == ActionKind::Other)
      any |= chosen_in(action.state.pipeline.value.plain).has_value();
  });
  return any;
}

std::optional<Hash> WatchedShaders::chosen_in(ObjectId pipeline) {
  const auto [known, is_new] = pipelines_.try_emplace(pipeline);
  const std::optional<Hash> hash = is_new ? compute_shader_of(pipeline) : std::nullopt;
  if (hash && shelf_.is_chosen(*hash)) known->second = hash;
  return known->second;
}

}  // namespace fp::record
