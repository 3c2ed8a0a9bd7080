// What a replay reads back, and what of a frame it cannot be held to.
#pragma once

#include "base/text.h"
#include "format/packing.h"
#include "model/copies.h"

namespace fp {

struct ReadingId {
  uint64_t checkpoint = 0;
  EventId draw = EventId::None;  // None for the checkpoint's own place.

  auto operator<=>(const ReadingId&) const = default;

  FP_FIELDS(checkpoint, draw)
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

  FP_FIELDS(way, targets, draws)
};

inline std::string not_put_back(CopyKind kind, ObjectId resource, const std::string& why) {
  return text("the {} bytes of resource {} were not put back: {}", kind_name(kind), resource, why);
}

// Is given each checkpoint as the replay leaves it.
class ReadingSink {
 public:
  virtual ~ReadingSink() = default;
  virtual void found(ReadingId id, ByteView bytes) = 0;
  virtual void unread(ReadingId id, const std::string& why) = 0;
  // Captured bytes could not be put back. `checkpoint` is 0 for contents.
  virtual void unwritten(uint64_t checkpoint, const std::string& problem) = 0;

  // Whether to read it just before its work too. It must be in the same state there.
  virtual bool wants_prior(uint64_t checkpoint) = 0;
  virtual void found_prior(uint64_t checkpoint, ByteView bytes) = 0;
  // Whether to go on with the live run's bytes once it is read.
  virtual bool puts_back(uint64_t checkpoint, CopyKind kind) = 0;
  // Asked after each step.
  virtual bool wants_more() { return true; }
};

struct UncomparedWrite {
  int64_t event = 0;
  std::string call;
  int64_t resource = 0;
  std::string resource_name;
  std::string reason;

  FP_FIELDS(event, call, resource, resource_name, reason)
};

// Both are in the order of their events, with one entry for each call and resource.
struct Coverage {
  // A write that a later checkpoint covers is left out, and so is one that has a gap.
  std::vector<UncomparedWrite> uncompared;
  std::vector<UncomparedWrite> incomparable;  // No capture could hold a replay to these.

  FP_FIELDS(uncompared, incomparable)
};

}  // namespace fp
