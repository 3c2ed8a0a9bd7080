// The command line.
#pragma once

#include <cstdint>
#include <expected>
#include <filesystem>

#include "gpu/window.h"

namespace particles {

inline constexpr int kBadUsage = 2;

struct Options {
  uint32_t frames = 0;  // 0 runs until the window is closed.
  uint32_t seed = 1;
  Size size{960, 540};
  uint32_t emitters = 22;
  double step = 1.0 / 30;
  std::filesystem::path screenshot, shader_folder;
  bool statistics = false;
  bool cull = true;
  bool race = false;
  bool bug = false;
  bool nan = false;
};

// After it has printed help or an error, the code to exit with.
std::expected<Options, int> parse_options(int argc, const wchar_t* const* argv);

}  // namespace particles
