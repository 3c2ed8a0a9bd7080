// Random numbers that are the same with every compiler, which <random>'s distributions are not.
#pragma once

#include <cstdint>
#include <random>

namespace particles {

class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}

  uint32_t bits() { return engine_(); }
  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(bits() >> 8) * 0x1p-24f;
  }

 private:
  std::mt19937 engine_;
};

}  // namespace particles
