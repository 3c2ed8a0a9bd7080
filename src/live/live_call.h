// A draw or a dispatch of the running program, as far as rules and the profile tell them apart.
#pragma once

#include "live/messages.h"
#include "model/marker_stack.h"

namespace fp::live {

// By stage. A state object has none.
using ShaderHashes = std::array<std::optional<Hash>, std::to_underlying(Stage::Library)>;

// That of its last stage.
MainShader main_shader_of(bool draws, const ShaderHashes& shaders);

// The names of the markers that are open on one queue, in lower case.
class OpenMarkers {
 public:
  void begin(std::string_view name, MarkerPlace place);
  void end(MarkerPlace place);
  bool any_contains(std::string_view part) const;

 private:
  MarkerStack<std::string> open_;
  std::array<size_t, 2> left_out_{};  // By place: those that lie too deep to be kept.
};

struct LiveCall {
  bool draws = false;
  const ShaderHashes& shaders;
  const OpenMarkers& markers;
};

}  // namespace fp::live
