// Threads for short jobs. They start as they are needed.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace fp {

size_t core_count();

// Safe on any thread. Its end waits for the jobs that have begun, and drops the rest.
class ThreadPool {
 public:
  explicit ThreadPool(size_t most = core_count()) : most_(most) {}

  // The job must not throw.
  void post(std::move_only_function<void()> job) { add(std::move(job), false); }

  template <class Job>
  std::future<std::invoke_result_t<Job>> start(Job job) {
    std::packaged_task<std::invoke_result_t<Job>()> task(std::move(job));
    auto result = task.get_future();
    post(std::move(task));
    return result;
  }

  // Runs `job` for each index, ahead of the posted jobs and on this thread too. Once all have
  // ended, the error of the lowest index is thrown.
  void for_each(size_t count, const std::function<void(size_t)>& job);

 private:
  void add(std::move_only_function<void()> job, bool is_urgent);
  void serve(const std::stop_token& stop);

  size_t most_;
  std::mutex mutex_;
  std::condition_variable_any added_;
  std::deque<std::move_only_function<void()>> jobs_;
  size_t idle_ = 0;
  std::vector<std::jthread> threads_;  // Last, so that they end before the rest is destroyed.
};

// For work inside a program. It is never destroyed, since its threads are gone by the time that
// the process ends.
ThreadPool& lasting_threads();

}  // namespace fp
