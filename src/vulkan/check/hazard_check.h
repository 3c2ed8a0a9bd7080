// Finds uses of the same memory, one of which writes, that no barrier and no semaphore puts in
// order.
#pragma once

#include <unordered_map>

#include "model/findings.h"
#include "model/queue_clocks.h"
#include "vulkan/check/dependencies.h"
#include "vulkan/check/touch.h"
#include "vulkan/plan/steps.h"

namespace fp::vk::checking {

class HazardCheck {
 public:
  explicit HazardCheck(Findings& findings) : findings_(findings) {}

  void start_submission(const step::Submission& submission, int64_t event);
  void see(const Action& action, std::span<const Touch> touches, EventSite at);
  void end_submission(const step::Submission& submission, int64_t next_event);
  void present(int64_t event) { last_present_ = event; }
  // Whatever used that part before is of no more interest.
  void forget(const Access& part);
  void restart() { histories_.clear(); }

 private:
  struct Use {
    Touch touch;  // Its resource may be gone.
    Span span;
    EventSite at;
    ObjectId queue{};
    int64_t submission = 0;
    int64_t pass = 0;  // Counts render passes from 1.
    Reach reach;
  };
  using UsePtr = std::shared_ptr<Use>;

  // The latest of each.
  struct History {
    RangeMap<UsePtr> reads, writes;
  };

  bool is_harmless(const Use& past, const Use& now) const;
  bool is_certain(const Use& past, const Use& now) const;
  bool check(Use& past, const Use& now);

  Findings& findings_;
  std::unordered_map<ObjectId, History> histories_;
  std::map<ObjectId, Dependencies> dependencies_;  // By queue.
  QueueClocks clocks_;
  ObjectId queue_{};
  int64_t submission_ = 0;  // Its event.
  int64_t passes_ = 0;
  int64_t last_present_ = 0;
};

}  // namespace fp::vk::checking
