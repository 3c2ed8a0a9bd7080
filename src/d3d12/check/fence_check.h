// Finds uses of a resource on two queues that no fence puts in order.
#pragma once

#include <unordered_map>

#include "d3d12/check/use_history.h"
#include "model/queue_clocks.h"

namespace fp {

class FenceCheck {
 public:
  explicit FenceCheck(Findings& findings) : findings_(findings) {}

  void use(ObjectId queue, const Touch& touch, EventSite at);
  void signal(ObjectId queue, ObjectId fence, uint64_t value, int64_t event) {
    latest_signals_[queue] = event;
    clocks_.signal(queue, fence, value, event);
  }
  void wait(ObjectId queue, ObjectId fence, uint64_t value) { clocks_.wait(queue, fence, value); }
  // The CPU can wait for a swap chain as it can for a fence.
  void present(ObjectId queue, int64_t event) { latest_signals_[queue] = event; }
  // The steps are no longer in the order in which the work ran.
  void doubt() { doubtful_ = true; }
  void restart() { uses_.clear(); }

 private:
  Findings& findings_;
  QueueClocks clocks_;
  std::map<ObjectId, int64_t> latest_signals_;                         // By queue.
  std::unordered_map<ObjectId, std::map<ObjectId, UseHistory>> uses_;  // By resource and queue.
  bool doubtful_ = false;
};

}  // namespace fp
