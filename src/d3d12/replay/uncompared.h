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
  bool incomparable = false;  // No capture could hold a replay to it, as with a timestamp.
};

// In the order of their events, one for each call and resource. A write that a later checkpoint
// covers is left out, and so is one that has a gap.
std::vector<UncomparedWrite> uncompared_writes(const FrameFile& file);

}  // namespace fp
