// Watches a replay that runs again and again, and collects the GPU's time for each piece of it.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "d3d12/replay/replay.h"
#include "d3d12/replay/timestamp_plan.h"

namespace fp {

class FrameTimer : public ReplayObserver {
 public:
  // `current_run` is asked before each submission.
  FrameTimer(std::unique_ptr<Stopwatch> stopwatch, std::function<TimedRun()> current_run)
      : stopwatch_(std::move(stopwatch)), current_run_(std::move(current_run)) {}

  FrameTimes times;

 private:
  void found(const Copy&, ByteView) override {}
  void unread(const Copy&, const std::string&) override {}
  void unwritten(const Copy& copy, const std::string& why) override {
    times.problems.insert(not_put_back(copy, why));
  }

  void left_out(const std::string& why) override { times.problems.insert(why); }
  void reached(const Step& step) override { events_ = step.events; }
  void starts(const steps::Submission& submission, ID3D12CommandQueue* queue,
              Objects& objects) override;
  void before(ID3D12GraphicsCommandList* list, uint32_t call) override;
  void after(ID3D12GraphicsCommandList* list, uint32_t call) override;
  void finished(const steps::Submission& submission, ID3D12CommandQueue* queue) override;

  void write_up_to(ID3D12GraphicsCommandList* list, uint64_t place);

  std::unique_ptr<Stopwatch> stopwatch_;
  std::function<TimedRun()> current_run_;

  // Of the submission that runs.
  std::vector<int64_t> events_;
  TimedRun run_;
  TimestampPlan plan_;
};

}  // namespace fp
