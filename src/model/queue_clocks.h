// Which work of other queues a queue has waited for, through any chain of signals and waits.
#pragma once

#include <algorithm>
#include <map>

#include "format/ids.h"

namespace fp {

// A fence is any object that holds a number which queues signal and wait for.
class QueueClocks {
 public:
  // It follows all of the queue's work before that event.
  void signal(ObjectId queue, ObjectId fence, uint64_t value, int64_t event) {
    // A fence may be set back.
    auto& values = signals_[fence];
    values.erase(values.upper_bound(value), values.end());
    (values[value] = clocks_[queue])[queue] = event;
  }

  void wait(ObjectId queue, ObjectId fence, uint64_t value) {
    // With no such signal, the CPU or work from before the capture met the wait.
    const auto& values = signals_[fence];
    const auto met = values.lower_bound(value);
    if (met == values.end()) return;
    Clock& clock = clocks_[queue];
    for (const auto& [other, event] : met->second) clock[other] = std::max(clock[other], event);
  }

  // Whether `queue` has waited for that event of `other`.
  bool is_over(ObjectId queue, ObjectId other, int64_t event) {
    return event < clocks_[queue][other];
  }

 private:
  // For each queue, the event up to which its work is known to be over.
  using Clock = std::map<ObjectId, int64_t>;

  std::map<ObjectId, Clock> clocks_;                       // By queue.
  std::map<ObjectId, std::map<uint64_t, Clock>> signals_;  // By fence and value.
};

}  // namespace fp
