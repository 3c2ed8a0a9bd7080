// Lists a capture's passes, each with what it left behind.
#pragma once

#include "inspect/checkpoints.h"

namespace fp {

struct PassInfo {
  uint64_t id = 0;
  EventId first_event = EventId::None;
  EventId last_event = EventId::None;
  uint64_t draws = 0;
  std::vector<std::string> markers;  // Outermost first.
  std::vector<CheckpointInfo> checkpoints;
};

std::vector<PassInfo> list_passes(const FrameFile& file);

}  // namespace fp
