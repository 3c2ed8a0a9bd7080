#include "base/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <utility>

namespace fp {
namespace {

// A helper may come to it after for_each() has returned, and then finds no index left.
class Loop {
 public:
  Loop(size_t count, const std::function<void(size_t)>& job) : count_(count), job_(job) {}

  void take_part() {
    for (size_t index = 0; (index = next_++) < count_;) {
      std::exception_ptr error;
      try {
        job_(index);
      } catch (...) {
        error = std::current_exception();
      }
      const std::lock_guard lock(mutex_);
      if (error && index < failed_) std::tie(failed_, error_) = std::pair(index, std::move(error));
      if (++ended_ == count_) all_ended_.notify_one();
    }
  }

  void wait() {
    std::unique_lock lock(mutex_);
    all_ended_.wait(lock, [&] { return ended_ == count_; });
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  }

 private:
  size_t count_;
  const std::function<void(size_t)>& job_;
  std::atomic<size_t> next_ = 0;
  std::mutex mutex_;
  std::condition_variable all_ended_;
  size_t ended_ = 0;
  size_t failed_ = SIZE_MAX;
  std::exception_ptr error_;
};

}  // namespace

size_t core_count() {
  static const size_t count = std::max(std::thread::hardware_concurrency(), 1U);
  return count;
}

void ThreadPool::for_each(size_t count, const std::function<void(size_t)>& job) {
  const auto loop = std::make_shared<Loop>(count, job);
  try {
    for (size_t helpers = 1; helpers < std::min(count, most_); ++helpers)
      add([loop] { loop->take_part(); }, true);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): this thread does their part.
  }
  loop->take_part();
  loop->wait();
}

void ThreadPool::add(std::move_only_function<void()> job, bool is_urgent) {
  {
    const std::lock_guard lock(mutex_);
    if (idle_ <= jobs_.size() && threads_.size() < most_) {
      threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
      ++idle_;
    }
    is_urgent ? jobs_.push_front(std::move(job)) : jobs_.push_back(std::move(job));
  }
  added_.notify_one();
}

void ThreadPool::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (added_.wait(lock, stop, [&] { return !jobs_.empty(); }) && !stop.stop_requested()) {
    std::move_only_function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    --idle_;
    lock.unlock();
    job();
    job = nullptr;
    lock.lock();
    ++idle_;
  }
}

ThreadPool& lasting_threads() {
  static auto* const only = new ThreadPool;
  return *only;
}

}  // namespace fp
