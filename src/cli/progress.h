// A progress bar on standard error, for work that may take long.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace fp {

// Shows only on a terminal, and only once the work has taken half a second. It erases itself when
// it is destroyed, so print results after that. One thread at a time may use it.
class ProgressBar {
 public:
  explicit ProgressBar(std::string what);
  ProgressBar(const ProgressBar&) = delete;
  ~ProgressBar();

  // Cheap enough to call for every item.
  void update(uint64_t done, uint64_t total);

 private:
  std::string what_;
  std::chrono::steady_clock::time_point next_draw_;
  size_t drawn_width_ = 0;
};

}  // namespace fp
