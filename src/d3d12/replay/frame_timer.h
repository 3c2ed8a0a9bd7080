// Watches a replay that runs again and again, and collects the GPU's time for each piece of it.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "d3d12/replay/replay.h"
#include "d3d12/replay/timestamp_plan.h"
#include "d3d12/replay/timestamp_queries.h"

namespace fp {

struct TimedRun {
  TimingLevel level{};
  bool counts = false;  // A warm-up does not.
};

struct TimeSamples {
  ObjectId queue{};
  int64_t last_event = 0;
  std::vector<int64_t> nanoseconds;  // One for each run of its level.
};

class FrameTimer : public ReplayObserver {
 public:
  // `current_run` is asked before each submission.
  FrameTimer(ID3D12Device* device, std::chrono::seconds watchdog,
             std::function<TimedRun()> current_run);

  // By first event and kind.
  const std::map<std::pair<int64_t, TimedKind>, TimeSamples>& samples() const { return samples_; }
  // What was not timed, or ran on the wrong bytes.
  const std::set<std::string>& problems() const { return problems_; }

 private:
  void found(const Copy&, ByteView) override {}
  void unread(const Copy&, const std::string&) override {}
  void unwritten(const Copy& copy, const std::string& why) override;
  std::optional<Bytes> replacement(const Copy&) override { return std::nullopt; }
  bool wants_more() override { return true; }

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
  std::map<std::pair<int64_t, TimedKind>, TimeSamples> samples_;
  std::set<std::string> problems_;

  // Of the submission that runs.
  std::vector<int64_t> events_;
  TimedRun run_;
  TimestampPlan plan_;
  TimestampQueries* queries_ = nullptr;
};

}  // namespace fp
