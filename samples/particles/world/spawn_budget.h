// Turns a rate and a time into whole particles, carrying the fraction over to the next frame.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace particles {

// The `count` places of a pool from `first` on, wrapping around, may each be given a new particle.
struct SpawnBudget {
  uint32_t first = 0;
  uint32_t count = 0;
  double fraction = 0;
};

// What does not fit in the pool is dropped: saving it up would only make a burst later.
inline SpawnBudget next_budget(const SpawnBudget& last, double rate, double seconds,
                               uint32_t capacity) {
  double whole = 0;
  const double fraction = std::modf(last.fraction + rate * seconds, &whole);
  return {.first = (last.first + last.count) % capacity,
          .count = static_cast<uint32_t>(std::min<double>(whole, capacity)),
          .fraction = fraction};
}

}  // namespace particles
