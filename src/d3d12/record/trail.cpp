#include "d3d12/record/trail.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "capture/guard.h"
#include "d3d12/plan/stall.h"
#include "d3d12/record/hold.h"
#include "d3d12/record/stall_spool.h"

namespace fp::record {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// Behind a wait that is never met, work would pile up for ever.
constexpr size_t kLongestTrail = 4096;

// On a removed device every fence reads as UINT64_MAX, and only the breadcrumbs are left.
bool is_finished(const TrailWork& work) {
  if (work.awaited) {
    const Hold fence(work.awaited);
    return !fence || fence->real_as<ID3D12Fence>()->GetCompletedValue() >= work.value;
  }
  if (!work.whole || !work.end) return work.whole;
  const bool reached = work.end->GetCompletedValue() >= work.value;
  if (SUCCEEDED(work.marks->device()->GetDeviceRemovedReason())) return reached;
  return !around_stall(submission_of(work), work.marks->finished_calls()).first_unfinished;
}

// True if the GPU has moved on.
bool advance(TrailOfQueue& queue) {
  bool moved = false;
  for (; !queue.unfinished.empty() && is_finished(queue.unfinished.front()); moved = true) {
    TrailWork& work = queue.unfinished.front();
    queue.last_finished = {.queue = work.queue,
                           .lists = std::move(work.lists),
                           .awaited = work.awaited,
                           .value = work.value};
    queue.unfinished.pop_front();
  }
  const bool marked = !queue.unfinished.empty() && queue.unfinished.front().marks;
  const uint32_t calls = marked ? queue.unfinished.front().marks->finished_calls() : 0;
  return std::exchange(queue.finished_calls, calls) != calls || moved;
}

}  // namespace

void Trail::add(TrailWork work) {
  const std::lock_guard lock(mutex_);
  look_locked();
  auto& unfinished = queues_[work.queue->id].unfinished;
  if (unfinished.size() < kLongestTrail) unfinished.push_back(std::move(work));
  if (std::exchange(running_, true)) return;
  last_progress_ = Clock::now();
  std::thread([this] { run(); }).detach();
}

void Trail::ends_at(const Breadcrumbs& marks, Owned<ID3D12Fence> fence, uint64_t value) {
  const std::lock_guard lock(mutex_);
  for (auto& [id, queue] : queues_) {
    if (queue.unfinished.empty() || queue.unfinished.back().marks.get() != &marks) continue;
    TrailWork& work = queue.unfinished.back();
    work.whole = true;
    work.end = std::move(fence);
    work.value = value;
    return;
  }
}

void Trail::look() {
  const std::lock_guard lock(mutex_);
  look_locked();
}

void Trail::forget_device(ObjectId device) {
  const std::lock_guard lock(mutex_);
  look_locked();
  std::erase_if(queues_, [&](const auto& entry) {
    const auto& unfinished = entry.second.unfinished;
    return unfinished.empty() || unfinished.front().queue->device->id == device;
  });
}

void Trail::run() {
  for (;;) {
    std::this_thread::sleep_for(20ms);
    guarded([&] { look(); });
  }
}

void Trail::look_locked() {
  bool moved = false;
  bool busy = false;
  ID3D12Device* removed = nullptr;
  for (auto& [id, queue] : queues_) {
    moved |= advance(queue);
    if (queue.unfinished.empty()) continue;
    busy = true;
    const auto& marks = queue.unfinished.front().marks;
    if (marks && FAILED(marks->device()->GetDeviceRemovedReason())) removed = marks->device();
  }
  if (!removed && (moved || !busy)) {
    last_progress_ = Clock::now();
    if (!std::exchange(reported_, false)) return;
    log_line("the GPU went on after all");
    if (const auto journal = reported_to_.lock()) journal->write(steps::Stall{});
    return;
  }
  const std::chrono::seconds patience(settings_.watchdog);
  if ((removed || Clock::now() - last_progress_ >= patience) && !std::exchange(reported_, true)) {
    report(cause_of_stall(removed, patience));
  }
}

void Trail::report(const StallCause& cause) {
  log_line(cause.cause);
  std::vector<const TrailOfQueue*> stalled;
  for (const auto& [id, queue] : queues_) {
    if (!queue.unfinished.empty()) stalled.push_back(&queue);
  }
  const auto journal_of = [](const TrailOfQueue* queue) {
    return queue->unfinished.front().place.journal.lock();
  };
  const std::shared_ptr<Journal> journal = journal_of(stalled.front());
  if (journal &&
      std::ranges::all_of(stalled, [&](auto* each) { return journal_of(each) == journal; })) {
    for (const TrailOfQueue* queue : stalled) {
      journal->write(steps::Stall{cause.cause, queue->unfinished.front().place.work,
                                  queue->finished_calls, cause.detail});
    }
    journal->with_spool(&SpoolWriter::sync);
    reported_to_ = journal;
  } else {
    write_stall_spool(
        std::filesystem::path(settings_.folder) / text("stall-{}-{}.spool", getpid(), ++reports_),
        stalled, cause);
  }
  if (settings_.quit) quit_program();
}

}  // namespace fp::record
