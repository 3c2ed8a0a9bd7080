// Threads that stay for the whole run, and share out numbered jobs.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace fp::bench {

class Workers {
 public:
  explicit Workers(uint32_t threads);
  ~Workers();

  // Calls `job` with each number below `count`, and waits. Throws what a job threw.
  void run(uint32_t count, std::function<void(uint32_t)> job);

 private:
  void work();

  std::mutex mutex_;
  std::condition_variable posted_, finished_;
  std::function<void(uint32_t)> job_;
  uint32_t count_ = 0, taken_ = 0, done_ = 0;
  std::exception_ptr failure_;
  bool stopping_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace fp::bench
