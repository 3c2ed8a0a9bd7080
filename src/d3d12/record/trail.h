// Follows the work that the runtime has and the GPU has not finished, and notices when it stalls.
// It has a lock and a thread of its own, since a thread that waits for the GPU may hold the
// session's lock.
#pragma once

#include <deque>

#include "d3d12/player/breadcrumbs.h"
#include "d3d12/player/removal.h"
#include "d3d12/record/journal.h"

namespace fp::record {

struct PlaceInCapture {
  std::weak_ptr<Journal> journal;  // Empty for work that no capture holds.
  uint64_t work = 0;               // As steps::Stall counts.
};

// A submission, or a wait.
struct TrailWork {
  ObjectPtr queue;
  PlaceInCapture place;

  std::vector<SubmittedList> lists;
  std::shared_ptr<Breadcrumbs> marks;
  bool whole = false;  // The runtime has all of it, and `end` reaches `value` after it.
  Owned<ID3D12Fence> end;

  ObjectPtr awaited;
  uint64_t value = 0;
};

struct TrailOfQueue {
  std::optional<TrailWork> last_finished;
  std::deque<TrailWork> unfinished;
  uint32_t finished_calls = 0;  // Of the first that is unfinished.
};

// Never destroyed, as the session is not.
class Trail {
 public:
  explicit Trail(const CaptureSettings& settings) : settings_(settings) {}

  void add(TrailWork work);
  // With no fence, the runtime got none of that submission.
  void ends_at(const Breadcrumbs& marks, Owned<ID3D12Fence> fence, uint64_t value);

  // Reports a removed device at once, before the program can end.
  void look();
  void forget_device(ObjectId device);

 private:
  void run();
  void look_locked();
  void report(const StallCause& cause);

  const CaptureSettings& settings_;
  std::mutex mutex_;
  std::map<ObjectId, TrailOfQueue> queues_;
  std::chrono::steady_clock::time_point last_progress_;
  bool running_ = false;
  bool reported_ = false;
  std::weak_ptr<Journal> reported_to_;
  uint32_t reports_ = 0;
};

}  // namespace fp::record
