#include "d3d12/replay/frame_timer.h"

#include <algorithm>

namespace fp {

void FrameTimer::starts(const steps::Submission& submission, ID3D12CommandQueue* queue,
                        Objects& objects) {
  run_ = current_run_();
  plan_ = plan_timestamps(gpu_work_of(submission, objects), submission.plan.passes, run_.level);

  const std::string lacking = stopwatch_->start(queue, plan_.places.size());
  if (!lacking.empty() && !plan_.places.empty()) {
    times.problems.insert(
        text("the work of queue {} is left out: this runtime has no timestamps on {}",
             submission.queue, lacking));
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
  while (stopwatch_->written() < plan_.places.size() &&
         plan_.places[stopwatch_->written()] <= place)
    stopwatch_->write_next(list);
}

void FrameTimer::finished(const steps::Submission& submission, ID3D12CommandQueue* queue) {
  const std::vector<int64_t> stamps = stopwatch_->read(queue);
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
