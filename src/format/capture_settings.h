// What the user asks of a capture, and how that reaches the stand-in inside the program.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace fp {

constexpr uint32_t kMostFrames = 64;

// Chooses checkpoints. An empty list allows all. A checkpoint must pass each list that is not
// empty, by matching any one entry. Letter case is ignored.
struct CheckpointFilter {
  std::vector<std::string> kinds;      // target, output or present.
  std::vector<std::string> markers;    // Part of the name of any enclosing marker.
  std::vector<std::string> resources;  // Part of the resource's name.
  std::vector<std::string> shaders;    // The start of the hash of a shader that wrote it.
};

struct CaptureSettings {
  // The folder for spools and the log, in UTF-8 and as the program's own system names it.
  std::string folder;
  uint32_t frame = 0;  // Frame N ends at the Nth Present. 0 waits for a trigger.
  uint32_t frames = 1;
  bool whole_run = false;
  bool quit = false;  // Ends the program once a capture is on disk.
  uint64_t budget = 3072 * kMiB;
  uint64_t output_limit = 64 * kMiB;
  CheckpointFilter filter;
  std::string runtime;      // A folder with another d3d12.dll to use. Empty for the program's own.
  std::string key = "F12";  // The key that triggers a capture, or "none".
};

}  // namespace fp
