// Reads checkpoints on a runtime, or a pass's targets part of the way through it. The live run's
// bytes are put back after each checkpoint, so that a fault shows only where it arises.
#pragma once

#include "d3d12/replay/replay.h"

namespace fp {

struct ReadingId {
  uint64_t checkpoint = 0;
  EventId draw = EventId::None;  // None for the checkpoint's own place.

  auto operator<=>(const ReadingId&) const = default;
};

class ReadingSink {
 public:
  virtual ~ReadingSink() = default;
  virtual void found(ReadingId id, ByteView bytes) = 0;
  virtual void unread(ReadingId id, const std::string& why) = 0;
  virtual void unwritten(const Copy& copy, const std::string& why) = 0;
};

enum class ReadingWay : uint8_t {
  Checkpoints,
  // One replay, with each target's own copy repeated after each draw. That copy must follow the
  // pass's last draw, with no barrier on the target and no predication in between.
  Sweep,
  // One replay for each draw, which ends there. It works anywhere, as in a render pass.
  StopAfter,
  StopBefore,
};

struct ReadingRequest {
  ReadingWay way{};
  std::vector<uint64_t> targets;  // Checkpoints of one pass.
  std::vector<uint64_t> draws;    // Events of that pass, in order.
};

// Throws an Error for a damaged file or a failed runtime.
void take_readings(StepSource& source, const ReadingRequest& request, ID3D12Device* device,
                   const ReplayOptions& options, ReadingSink& sink);

}  // namespace fp
