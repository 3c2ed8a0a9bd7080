#include "vulkan/record/trail.h"

#include <unistd.h>

#include "capture/guard.h"
#include "vulkan/plan/stall.h"
#include "vulkan/record/capture.h"

namespace fp::vk {
namespace {

using TrailClock = std::chrono::steady_clock;

// The journal's own thread may be the one that waits for the GPU.
void write_at_once(Journal& journal, const steps::Stall& stall) {
  journal.spool().make_now(0, [&](SpoolChunks& out) { record::add_step(out, stall); });
  journal.spool().with_spool(&SpoolWriter::sync);
}

// Each submission is given with all of its objects, and cannot be replayed.
void write_alone(const TrailWork& work, Journal& journal) {
  step::Submission submission = work.submission;
  interpret(submission.calls, no_objects(),
            [&](const Action& action) { submission.plan.skipped.push_back(action.number); });
  journal.write(steps::Restart{});
  journal.write(work.objects);
  journal.write(submission);
}

}  // namespace

std::shared_ptr<TrailWork> Trail::follow(const QueueWork& work, Describer& objects) {
  auto followed = std::make_shared<TrailWork>(work.queue, work.queue->device->breadcrumbs.take());
  followed->submission = objects.describe(work);
  followed->objects = objects.take_steps();
  return followed;
}

void Trail::add(std::shared_ptr<TrailWork> work) {
  const std::lock_guard lock(mutex_);
  look_locked();
  queues_[work->queue].unfinished.push_back(std::move(work));
  if (std::exchange(running_, true)) return;
  last_progress_ = TrailClock::now();
  std::thread([this] {
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(20)))
      record::guarded([&] { look(); });
  }).detach();
}

void Trail::ends_with(TrailWork& work, std::shared_ptr<Batch> last) {
  const std::lock_guard lock(mutex_);
  work.is_whole = true;
  work.last = std::move(last);
}

void Trail::look() {
  const std::lock_guard lock(mutex_);
  look_locked();
}

void Trail::forget_device(const LiveDevice& device) {
  const std::lock_guard lock(mutex_);
  look_locked();
  std::erase_if(queues_, [&](const auto& entry) { return entry.first->device == &device; });
  if (lost_ == &device.gpu) lost_ = nullptr;
}

// True if the GPU has moved on. On a lost device every fence fails, and only the marks are left.
bool Trail::advance(OfQueue& queue) {
  bool moved = false;
  for (; !queue.unfinished.empty() && queue.unfinished.front()->is_whole; moved = true) {
    TrailWork& work = *queue.unfinished.front();
    const VkResult result = work.last ? work.last->wait({}) : VK_SUCCESS;
    if (result == VK_TIMEOUT) break;
    if (result < 0) lost_ = &work.queue->device->gpu;
    if (result < 0 &&
        AroundStall(work.submission.calls, work.marks->finished_calls()).first_unfinished)
      break;
    work.last = nullptr;
    queue.last_finished = std::move(queue.unfinished.front());
    queue.unfinished.pop_front();
  }
  const uint32_t calls =
      queue.unfinished.empty() ? 0 : queue.unfinished.front()->marks->finished_calls();
  return std::exchange(queue.finished_calls, calls) != calls || moved;
}

void Trail::look_locked() {
  bool moved = false;
  bool busy = false;
  for (OfQueue& queue : queues_ | std::views::values) {
    moved |= advance(queue);
    busy |= !queue.unfinished.empty();
  }
  if (!busy || (moved && !lost_)) {
    last_progress_ = TrailClock::now();
    if (!std::exchange(reported_, false) || lost_) return;
    log_line("the GPU went on after all");
    if (const auto journal = reported_to_.lock()) write_at_once(*journal, {});
    return;
  }
  const std::chrono::seconds patience(settings_.watchdog);
  if ((lost_ || TrailClock::now() - last_progress_ >= patience) && !std::exchange(reported_, true))
    report(lost_ ? cause_of_loss(*lost_) : no_progress_for(patience));
}

void Trail::report(const StallCause& cause) {
  log_line(cause.cause);
  std::vector<const OfQueue*> stalled;
  for (const OfQueue& queue : queues_ | std::views::values) {
    if (!queue.unfinished.empty()) stalled.push_back(&queue);
  }
  const std::shared_ptr<Journal> journal = stalled.front()->unfinished.front()->journal.lock();
  const auto is_in_journal = [&](const OfQueue* queue) {
    const TrailWork& work = *queue->unfinished.front();
    return work.journal.lock() == journal && work.place < journal->works;
  };
  if (journal && std::ranges::all_of(stalled, is_in_journal)) {
    for (const OfQueue* queue : stalled)
      write_at_once(*journal, {cause.cause, queue->unfinished.front()->place, queue->finished_calls,
                               cause.detail});
    reported_to_ = journal;
  } else {
    write_spool(stalled, cause);
  }
  if (settings_.quit) record::quit_program();
}

void Trail::write_spool(std::span<const OfQueue* const> stalled, const StallCause& cause) {
  Journal journal(std::filesystem::path(settings_.folder) /
                  text("stall-{}-{}.spool", getpid(), ++reports_));
  journal.write(opening_steps(presents_ + 1));
  journal.write(steps::Missed{{GapKind::Hang, 0, ObjectId::None,
                               "no capture ran when the GPU stopped, so the file has calls and "
                               "shaders but no contents"}});
  uint64_t written = 0;
  for (const OfQueue* queue : stalled) {
    if (queue->last_finished) {
      write_alone(*queue->last_finished, journal);
      ++written;
    }
    write_alone(*queue->unfinished.front(), journal);
    journal.write(steps::Stall{cause.cause, written++, queue->finished_calls, cause.detail});
  }
  journal.drain();
  journal.spool().with_spool(&SpoolWriter::sync);
  journal.close();
}

}  // namespace fp::vk
