#include "d3d12/record/watched_shaders.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "base/error.h"
#include "d3d12/api/calls.h"
#include "d3d12/record/live_host.h"
#include "d3d12/record/registry.h"
#include "format/standin_files.h"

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
  if (!hash) return known->second;
  const std::string hex = to_hex(*hash);
  if (seen_.insert(*hash).second) {
    std::ofstream(
        std::filesystem::path(settings_.folder) / text("{}{}", getpid(), kShadersExtension),
        std::ios::app | std::ios::binary)
        << hex << '\n';
  }
  const auto starts_it = [&](const std::string& start) { return hex.starts_with(start); };
  if (std::ranges::any_of(settings_.snapshots.shaders, starts_it)) known->second = hash;
  return known->second;
}

}  // namespace fp::record
