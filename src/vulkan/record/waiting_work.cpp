#include "vulkan/record/waiting_work.h"

namespace fp::vk {
namespace {

// Another process or API can signal a timeline with no call that we see.
bool will_be_signalled(const Gpu& gpu, const LiveSemaphoreUse& wait) {
  if (!wait.known) return true;
  LiveSemaphore& semaphore = *wait.known;
  if (!semaphore.is_timeline) return semaphore.late_signals == 0;
  uint64_t now = 0;
  if (semaphore.promised < wait.real.value && semaphore.alive &&
      gpu.functions.GetSemaphoreCounterValue(gpu.device, wait.real.semaphore, &now) == VK_SUCCESS)
    semaphore.promised = std::max(semaphore.promised, now);
  return semaphore.promised >= wait.real.value || !semaphore.alive;
}

bool can_run(const QueueWork& work) {
  return std::ranges::all_of(work.waits, [&](const LiveSemaphoreUse& wait) {
    // Its own signal of a binary semaphore comes after its wait.
    const bool is_own = wait.known && !wait.known->is_timeline &&
                        std::ranges::contains(work.signals, wait.known, &LiveSemaphoreUse::known);
    return is_own || will_be_signalled(work.queue->device->gpu, wait);
  });
}

void count_late_signals(const QueueWork& work, int change) {
  for (const LiveSemaphoreUse& each : work.signals) {
    if (each.known) each.known->late_signals += change;
  }
}

}  // namespace

void WaitingWork::run(QueueWork& work, bool is_met) {
  for (const LiveSemaphoreUse& each : work.signals) {
    if (each.known) each.known->promised = std::max(each.known->promised, each.real.value);
  }
  run_(work, is_met);
}

void WaitingWork::add(QueueWork work) {
  advance();
  if (!queues_.contains(work.queue) && can_run(work)) {
    run(work, true);
    return advance();
  }
  work.since = std::chrono::steady_clock::now();
  work.queue->is_blocked |= work.was_passed;
  count_late_signals(work, 1);
  queues_[work.queue].push_back(std::move(work));
}

void WaitingWork::advance() {
  for (bool moved = !queues_.empty(); std::exchange(moved, false);) {
    std::erase_if(queues_, [&](auto& entry) {
      auto& [queue, all] = entry;
      for (; !all.empty() && can_run(all.front()); all.pop_front()) {
        queue->is_blocked = std::ranges::any_of(all | std::views::drop(1), &QueueWork::was_passed);
        count_late_signals(all.front(), -1);
        run(all.front(), true);
        moved = true;
      }
      return all.empty();
    });
  }
}

void WaitingWork::release(std::chrono::steady_clock::time_point since) {
  for (advance(); holds(); advance()) {
    // The oldest first, since a binary semaphore's signal must be submitted before its wait.
    std::deque<QueueWork>* oldest = nullptr;
    for (auto& [queue, all] : queues_) {
      if (holds(queue) && (!oldest || all.front().since < oldest->front().since)) oldest = &all;
    }
    if (oldest->front().since > since) return;
    QueueWork work = std::move(oldest->front());
    oldest->pop_front();
    if (oldest->empty()) queues_.erase(work.queue);
    count_late_signals(work, -1);
    run(work, false);
  }
}

bool WaitingWork::holds(const LiveQueue* queue) const {
  return std::ranges::any_of(queues_, [&](const auto& entry) {
    return (!queue || entry.first == queue) &&
           !std::ranges::all_of(entry.second, &QueueWork::was_passed);
  });
}

void WaitingWork::forget_device(const LiveDevice& device) {
  std::erase_if(queues_, [&](const auto& entry) { return entry.first->device == &device; });
}

}  // namespace fp::vk
