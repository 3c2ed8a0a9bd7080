// The threads that run a call's groups, vertices and rows of pixels, each with waves of its own.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <thread>

#include "cpu/wave.h"

namespace fp::cpu {

struct Desk {
  // Each stage has its own, so that a shader stays loaded from one draw to the next.
  Wave& wave(Stage stage, size_t index = 0);

  std::array<std::deque<Wave>, std::to_underlying(Stage::Library) + 1> waves;
};

class Workers {
 public:
  using Job = std::function<void(Desk&, uint64_t index)>;

  Workers();

  size_t count() const { return desks_.size(); }
  // Jobs start in their order. The first error stops the rest, and is thrown here. No job may call
  // this.
  void run(uint64_t jobs, bool in_parallel, const Job& job);

 private:
  void take_jobs(Desk& desk);
  void serve(const std::stop_token& stop, Desk& desk);

  std::vector<Desk> desks_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  const Job* job_ = nullptr;
  uint64_t jobs_ = 0;
  uint64_t round_ = 0;
  size_t busy_ = 0;
  std::atomic<uint64_t> next_ = 0;
  std::exception_ptr error_;
  std::vector<std::jthread> threads_;  // Last, so that they end before the rest is destroyed.
};

}  // namespace fp::cpu
