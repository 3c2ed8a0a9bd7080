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
  std::vector<std::string> kinds;      // target, output, transfer, input or present.
  std::vector<std::string> markers;    // Part of the name of any enclosing marker.
  std::vector<std::string> resources;  // Part of the resource's name.
  std::vector<std::string> shaders;    // The start of the hash of a shader that wrote it.
};

constexpr uint32_t kMostSnapshots = 64;

struct SnapshotSettings {
  std::vector<std::string>
      shaders;  // The starts of compute shaders' hashes. Empty for no snapshots.
  uint32_t limit = 8;
  bool keep_last = false;
  uint64_t image_limit = 16 * kMiB;
  uint64_t run_limit = 64 * kMiB;
};

// As `meta.api` has them.
constexpr std::string_view kDirect3dApi = "d3d12";
constexpr std::string_view kVulkanApi = "vulkan";

struct CaptureSettings {
  std::string api;  // Empty if the program's file is to tell.
  // The folder for spools and the log, in UTF-8 and as the program's own system names it.
  std::string folder;
  uint32_t frame = 0;  // Frame N ends at the Nth Present. 0 waits for a trigger.
  uint32_t frames = 1;
  bool whole_run = false;
  bool quit = false;  // Ends the program once a capture is on disk.
  uint64_t budget = 3072 * kMiB;
  bool budget_is_given = false;  // If not, a capture takes less where memory is short.
  uint64_t output_limit = 64 * kMiB;
  bool output_limit_is_given = false;  // If not, a larger buffer may be taken in pieces.
  uint64_t capture_limit = kMiB * 1024 * 64;
  uint64_t sift_limit = kMiB * 1024 * 8;
  CheckpointFilter filter;
  SnapshotSettings snapshots;
  bool breadcrumbs = false;
  bool debug_layer = false;  // Switches it on. Its messages are kept wherever it is on.
  uint32_t watchdog = 10;    // Seconds without progress that count as a hang.
  std::string runtime;       // Another runtime or driver to use. Empty for the program's own.
  std::string rules;         // The file of those that change the program. Empty for none.
  std::string profile;       // Where the command line saves the times. Empty to take none.
  std::string key = "F12";   // The key that triggers a capture, or "none".
};

}  // namespace fp
