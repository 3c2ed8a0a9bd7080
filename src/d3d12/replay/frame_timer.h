// Watches a replay that runs again and again, and collects the GPU's time for each piece of it.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "d3d12/replay/replay.h"
#include "d3d12/replay/timestamp_plan.h"
#include "d3d12/replay/timestamp_queries.h"

namespace fp {

class FrameTimer : public ReplayObserver {
 public:
  // `current_run` is asked before each submission.
  FrameTimer(ID3D12Device* device, std::chrono::seconds watchdog,
             std::function<TimedRun()> current_run);

  FrameTimes times;

 private:
  void found(const Copy&, ByteView) override {}
  void unread(const Copy&, const std::string&) override {}
  void unwritten(const Copy& copy, const std::string& why) override {
    times.problems.insert(not_put_back(copy, why));
  }

  void reached(const Step& step) override { events_ = step.events; }
  void starts(const steps::Submission& submission, ID3D12CommandQueue* queue,
              Objects& objects) override;
  void before(ID3D12GraphicsCommandList* list, uint32_t call) override;
  void after(ID3D12GraphicsCommandList* list, uint32_t call) override;
  void finished(const steps::Submission& submission, ID3D12CommandQueue* queue) override;

  void write_up_to(ID3D12GraphicsCommandList* list, uint64_t place);

  ID3D12Device* device_;
  std::chrono::seconds watchdog_;
  std::function<TimedRun()> current_run_;
  std::map<D3D12_COMMAND_LIST_TYPE, TimestampQueries> queries_by_type_;

  // Of the submission that runs.
  std::vector<int64_t> events_;
  TimedRun run_;
  TimestampPlan plan_;
  TimestampQueries* queries_ = nullptr;
};

}  // namespace fp
