#include "live/live_call.h"

namespace fp::live {

MainShader main_shader_of(bool draws, const ShaderHashes& shaders) {
  for (const Stage stage : kLastStagesFirst) {
    if (const std::optional<Hash>& hash = shaders[std::to_underlying(stage)])
      return {.draws = draws, .stage = stage, .hash = *hash};
  }
  return {.draws = draws};
}

void OpenMarkers::begin(std::string_view name, MarkerPlace place) {
  // A program that never ends a marker would else take more memory with each frame.
  constexpr size_t kMostOpen = 256;
  if (open_.entries().size() < kMostOpen) return open_.begin(lower_case(name), place);
  ++left_out_[std::to_underlying(place)];
}

void OpenMarkers::end(MarkerPlace place) {
  if (size_t& left_out = left_out_[std::to_underlying(place)]; left_out > 0) {
    --left_out;
    return;
  }
  open_.end(place, [](const std::string&) {});
  if (place == MarkerPlace::Queue) left_out_ = {};
}

bool OpenMarkers::any_contains(std::string_view part) const {
  return std::ranges::any_of(
      open_.entries(), [&](const auto& each) { return !each.ended && each.marker.contains(part); });
}

}  // namespace fp::live
