// Wall time, in seconds.
#pragma once

#include <chrono>
#include <utility>

namespace fp::bench {

class Stopwatch {
 public:
  // Since the last lap, or the start.
  double lap() {
    const Clock::time_point now = Clock::now();
    return std::chrono::duration<double>(now - std::exchange(last_, now)).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_ = Clock::now();
};

}  // namespace fp::bench
