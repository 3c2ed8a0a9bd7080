// Finds what a frame wrote that none of its checkpoints holds.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "store/frame_file.h"

namespace fp {

struct UncomparedWrite {
  int64_t event = 0;
  std::string call;
  int64_t resource = 0;
  std::string resource_name;
  std::string reason;
};

// Both are in the order of their events, with one entry for each call and resource.
struct Coverage {
  // A write that a later checkpoint covers is left out, and so is one that has a gap.
  std::vector<UncomparedWrite> uncompared;
  std::vector<UncomparedWrite> incomparable;  // No capture could hold a replay to these.
};

Coverage coverage_of(const FrameFile& file);

}  // namespace fp
