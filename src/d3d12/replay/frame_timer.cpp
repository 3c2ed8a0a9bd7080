#include "d3d12/replay/frame_timer.h"

#include <algorithm>

namespace fp {

FrameTimer::FrameTimer(ID3D12Device* device, std::chrono::seconds watchdog,
                       std::function<TimedRun()> current_run)
    : device_(device), watchdog_(watchdog), current_run_(std::move(current_run)) {}

void FrameTimer::starts(const steps::Submission& submission, ID3D12CommandQueue* queue,
                        Objects& objects) {
  run_ = current_run_();
  plan_ = plan_timestamps(gpu_work_of(submission, objects), submission.plan.passes, run_.level);

  D3D12_COMMAND_QUEUE_DESC desc;
  const D3D12_COMMAND_LIST_TYPE type = queue->GetDesc(&desc)->Type;
  queries_ = &queries_by_type_.try_emplace(type, device_, type).first->second;
  if (!queries_->start(queue, plan_.places.size()) && !plan_.places.empty()) {
    times.problems.insert(text(
        "the work of queue {} is left out: this runtime has no timestamps on {}", submission.queue,
        type == D3D12_COMMAND_LIST_TYPE_COPY ? "copy queues" : "that queue"));
    plan_ = {};
  }
}

void FrameTimer::before(ID3D12GraphicsCommandList* list, uint32_t call) {
  write_up_to(list, place_before(call));
}

void FrameTimer::after(ID3D12GraphicsCommandList* list, uint32_t call) {
  write_up_to(list, place_after(call));
}

// The timestamps of a call that replay leaves out go before the next one.
void FrameTimer::write_up_to(ID3D12GraphicsCommandList* list, uint64_t place) {
  while (queries_->written() < plan_.places.size() && plan_.places[queries_->written()] <= place)
    queries_->write_next(list);
}

void FrameTimer::finished(const steps::Submission& submission, ID3D12CommandQueue* queue) {
  const std::vector<int64_t> stamps = queries_->read(queue, watchdog_);
  if (!run_.counts) return;
  for (const TimedStretch& stretch : plan_.stretches) {
    const int64_t first = events_.at(stretch.first);
    if (stretch.to >= stamps.size()) {
      times.problems.insert(text("event {} was not timed, since it was not replayed", first));
      continue;
    }
    TimeSamples& samples = times.samples[{first, stretch.kind}];
    samples.queue = submission.queue;
    samples.last_event = events_.at(stretch.last);
    samples.nanoseconds.push_back(std::max<int64_t>(stamps[stretch.to] - stamps[stretch.from], 0));
  }
}

}  // namespace fp
