// The stages of a pipeline.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace fp {

enum class Stage : uint8_t {
  Vertex,
  Hull,
  Domain,
  Geometry,
  Pixel,
  Compute,
  Amplification,
  Mesh,
  Library
};

constexpr std::string_view stage_name(Stage stage) {
  constexpr std::array kNames{"vs", "hs", "ds", "gs", "ps", "cs", "as", "ms", "lib"};
  return kNames.at(std::to_underlying(stage));
}

constexpr std::string_view stage_words(Stage stage) {
  constexpr std::array kNames{"vertex shader",        "hull shader",  "domain shader",
                              "geometry shader",      "pixel shader", "compute shader",
                              "amplification shader", "mesh shader",  "library"};
  return kNames.at(std::to_underlying(stage));
}

// The count of an array of resources that has no bound.
constexpr uint32_t kUnbounded = UINT32_MAX;

}  // namespace fp
