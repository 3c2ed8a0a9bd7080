// Times the draws and dispatches of the running program, as the relay records them again.
#pragma once

#include "d3d12/player/player.h"
#include "d3d12/record/call_queries.h"
#include "d3d12/record/live_work.h"
#include "live/message_files.h"
#include "live/spare_queries.h"

namespace fp::record {

// Of one submission that has no splits.
class SubmissionTimer : public std::enable_shared_from_this<SubmissionTimer> {
 public:
  void before(ID3D12GraphicsCommandList* list, const Action& action);
  void after(ID3D12GraphicsCommandList* list);
  // Adds what fetches the results. Gives what reports them, once the batch has run.
  std::function<void()> finish(Batch& batch);

 private:
  friend class Profiler;
  struct Call {
    uint32_t number = 0;
    live::MainShader shader;
    bool counts = false;
  };
  void report();

  live::MessageWriter* messages_ = nullptr;
  std::shared_ptr<live::SpareQueries<CallQueries>> spares_;
  std::unique_ptr<CallQueries> queries_;
  uint64_t frame_ = 0;
  UINT64 frequency_ = 0;
  std::deque<Call> coming_;
  std::vector<Call> timed_;
  bool sets_constants_ = false;  // Again, after a query has begun.
  bool is_timing_ = false;
};

// It works under the session's lock.
class Profiler {
 public:
  explicit Profiler(live::MessageWriter& messages) : messages_(messages) {}

  // Null if there is nothing to time, or it cannot be.
  std::shared_ptr<SubmissionTimer> timer_for(const ObjectPtr& queue,
                                             const std::vector<SubmittedList>& lists,
                                             uint64_t frame);
  // Once its work has been reported.
  void forget_device(ObjectId device) { spares_.erase(device); }

 private:
  live::MessageWriter& messages_;
  LiveWork work_;
  std::map<ObjectId, std::shared_ptr<live::SpareQueries<CallQueries>>> spares_;  // By device.
};

}  // namespace fp::record
