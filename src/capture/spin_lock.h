// A lock for a few instructions' worth of work.
#pragma once

#include <atomic>
#include <thread>

#include "base/hash.h"

namespace fp::record {

class SpinLock {
 public:
  void lock() {
    while (taken_.test_and_set(std::memory_order_acquire)) std::this_thread::yield();
  }
  void unlock() { taken_.clear(std::memory_order_release); }

 private:
  std::atomic_flag taken_;
};

}  // namespace fp::record
