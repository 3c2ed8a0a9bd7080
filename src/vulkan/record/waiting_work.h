// Puts the program's submissions into an order in which they can run. One may wait for a value of a
// timeline that nothing has promised yet, and its bytes and layouts are not known until then.
#pragma once

#include "vulkan/record/queue_work.h"

namespace fp::vk {

// It works under the session's lock.
class WaitingWork {
 public:
  // It is given each in its turn. With `is_met` false, it could not wait any longer.
  using Runner = std::function<void(QueueWork& work, bool is_met)>;

  explicit WaitingWork(Runner run) : run_(std::move(run)) {}

  void add(QueueWork work);
  // Runs all whose turn has come.
  void advance();
  // Also runs what the driver has not had yet: all of it, or what has waited since that time.
  void release(
      std::chrono::steady_clock::time_point since = std::chrono::steady_clock::time_point::max());

  bool empty() const { return queues_.empty(); }
  // Whether the driver lacks some work of that queue, or with none of any.
  bool holds(const LiveQueue* queue = nullptr) const;
  void forget_device(const LiveDevice& device);

 private:
  void run(QueueWork& work, bool is_met);

  Runner run_;
  std::map<LiveQueue*, std::deque<QueueWork>> queues_;  // None is empty.
};

}  // namespace fp::vk
