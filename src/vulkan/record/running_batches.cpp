#include "vulkan/record/running_batches.h"

#include "capture/guard.h"

namespace fp::vk {

void RunningBatches::add(std::shared_ptr<Batch> batch, std::function<void()> when_run) {
  const std::lock_guard lock(mutex_);
  all_.push_back({&batch->gpu(), std::move(batch), std::move(when_run)});
  if (!thread_.joinable()) thread_ = std::jthread(std::bind_front(&RunningBatches::run, this));
  changed_.notify_all();
}

void RunningBatches::drain(const Gpu& gpu, std::chrono::seconds patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience,
                    [&] { return !std::ranges::contains(all_, &gpu, &Running::gpu); });
}

// The oldest may stand behind a wait that is met much later, so the others are looked at too.
void RunningBatches::run(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds kWaitForOldest{20};
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !all_.empty(); }) && !stop.stop_requested()) {
    auto patience = kWaitForOldest;
    // Only this thread takes batches off the list.
    for (auto each = all_.begin(); each != all_.end();) {
      lock.unlock();
      const VkResult result = each->batch->wait(std::exchange(patience, {}));
      if (result == VK_SUCCESS && each->when_run) record::guarded(std::ref(each->when_run));
      if (result != VK_TIMEOUT) {
        each->when_run = nullptr;
        each->batch = nullptr;
      }
      lock.lock();
      each = result == VK_TIMEOUT ? std::next(each) : all_.erase(each);
    }
    changed_.notify_all();
  }
}

}  // namespace fp::vk
