// A progress bar on standard error, for work that may take long.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "model/runtime.h"

namespace fp {

// Shows only on a terminal, and only once the work has taken half a second. Erase or destroy it
// before results are printed. One thread at a time may use it.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  // Cheap enough to call for every item.
  void update(std::string_view what, uint64_t done, uint64_t total);
  Progress updater() { return std::bind_front(&ProgressBar::update, this); }
  void erase();

 private:
  std::chrono::steady_clock::time_point next_draw_;
  size_t drawn_width_ = 0;
};

}  // namespace fp
