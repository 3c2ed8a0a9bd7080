// Gives a shader that prints in the running program its buffers, and reports what it wrote there.
// A frame comes too often to read, so only one submission each second is listened to.
#pragma once

#include "d3d12/record/own_objects.h"
#include "d3d12/rewrite/root_setters.h"
#include "live/message_files.h"
#include "rules/rule.h"

namespace fp::record {

// Serves the calls of one reading of the rules.
class LivePrints {
 public:
  explicit LivePrints(live::MessageWriter& messages) : messages_(messages) {}

  void start_submission(uint64_t frame);
  // The two root arguments from `parameter` on, for one call. `edits` gets what those need.
  edit::RootValues arguments(const ObjectPtr& device, const edit::Rule& rule,
                             const edit::ThreadWindow& threads, uint32_t parameter,
                             TapeEdits& edits);

 private:
  using Clock = std::chrono::steady_clock;
  struct Listening {
    Clock::time_point next;
    uint64_t submission = 0;  // The last that was listened to.
    uint32_t calls = 0;       // In that one.
  };
  struct Buffers {
    OwnObjectPtr window, records;
  };
  // The call's number among those that are listened to, from 1, or 0.
  uint32_t listens_to(const edit::Rule& rule);

  live::MessageWriter& messages_;
  uint64_t submission_ = 0;
  uint64_t frame_ = 0;
  std::map<const edit::Rule*, Listening> rules_;
  std::map<ObjectId, Buffers> unheard_;  // By device. Their window has no thread.
};

}  // namespace fp::record
