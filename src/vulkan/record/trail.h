// Follows the work that the driver has and the GPU has not finished, and notices when it stalls. It
// has a lock and a thread of its own, since a thread that waits for the GPU may hold the session's.
#pragma once

#include "format/capture_settings.h"
#include "vulkan/record/journal.h"

namespace fp::vk {

struct TrailWork {
  LiveQueue* queue = nullptr;
  std::shared_ptr<Breadcrumbs> marks;
  // What a file of the stall alone holds of it.
  StepList objects;
  step::Submission submission;
  // If a capture has it: which of that one's works it is.
  std::weak_ptr<Journal> journal;
  uint64_t place = 0;

  bool is_whole = false;  // The driver has all of it.
  std::shared_ptr<Batch> last;
};

// Never destroyed, as the session is not.
class Trail {
 public:
  Trail(const CaptureSettings& settings, const std::atomic<uint64_t>& presents)
      : settings_(settings), presents_(presents) {}

  // Under the session's lock. `objects` is left with all that its calls name.
  static std::shared_ptr<TrailWork> follow(const QueueWork& work, Describer& objects);
  static std::shared_ptr<TrailWork> follow(const QueueWork& work) {
    Describer objects;
    return follow(work, objects);
  }
  void add(std::shared_ptr<TrailWork> work);
  // With no batch, nothing more is waited for.
  void ends_with(TrailWork& work, std::shared_ptr<Batch> last);

  // Reports a lost device at once, before the program can end.
  void look();
  void forget_device(const LiveDevice& device);

 private:
  struct OfQueue {
    std::shared_ptr<TrailWork> last_finished;
    std::deque<std::shared_ptr<TrailWork>> unfinished;
    uint32_t finished_calls = 0;  // Of the first that is unfinished.
  };

  bool advance(OfQueue& queue);
  void look_locked();
  void report(const StallCause& cause);
  void write_spool(std::span<const OfQueue* const> stalled, const StallCause& cause);

  const CaptureSettings& settings_;
  const std::atomic<uint64_t>& presents_;
  std::mutex mutex_;
  std::map<LiveQueue*, OfQueue> queues_;
  std::chrono::steady_clock::time_point last_progress_;
  const Gpu* lost_ = nullptr;
  bool running_ = false;
  bool reported_ = false;
  std::weak_ptr<Journal> reported_to_;
  uint32_t reports_ = 0;
};

}  // namespace fp::vk
