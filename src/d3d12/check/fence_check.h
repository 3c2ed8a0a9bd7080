// Finds uses of a resource on two queues that no fence puts in order.
#pragma once

#include <unordered_map>

#include "d3d12/check/use_history.h"

namespace fp {

class FenceCheck {
 public:
  explicit FenceCheck(Findings& findings) : findings_(findings) {}

  void use(ObjectId queue, const Touch& touch, EventSite at);
  void signal(ObjectId queue, ObjectId fence, uint64_t value, int64_t event);
  void wait(ObjectId queue, ObjectId fence, uint64_t value);
  // The CPU can wait for a swap chain as it can for a fence.
  void present(ObjectId queue, int64_t event) { latest_signals_[queue] = event; }
  // The steps are no longer in the order in which the work ran.
  void doubt() { doubtful_ = true; }
  void restart() { uses_.clear(); }

 private:
  // For each queue, the event up to which its work is known to be over.
  using Clock = std::map<ObjectId, int64_t>;

  Findings& findings_;
  std::map<ObjectId, Clock> clocks_;                       // By queue.
  std::map<ObjectId, std::map<uint64_t, Clock>> signals_;  // By fence and value.
  Clock latest_signals_;
  std::unordered_map<ObjectId, std::map<ObjectId, UseHistory>> uses_;  // By resource and queue.
  bool doubtful_ = false;
};

}  // namespace fp
