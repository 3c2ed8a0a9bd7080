// The executor runs 64 threads at once, each in a lane of every row.
#pragma once

#include <xmmintrin.h>

#include <bit>
#include <cstdint>

// A function that is also compiled for AVX2, which the loader picks where the processor has it.
#if defined(_WIN32) || defined(__clang__) || defined(__SANITIZE_ADDRESS__)
#define FP_WIDE
#else
#define FP_WIDE [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#endif

namespace fp::cpu {

constexpr uint32_t kLanes = 64;

// A bit for each lane.
using Mask = uint64_t;

constexpr Mask first_lanes(uint64_t count) {
  return count >= kLanes ? ~Mask{0} : (Mask{1} << count) - 1;
}
constexpr Mask only_lane(uint32_t lane) { return Mask{1} << lane; }
constexpr bool has_lane(Mask mask, uint32_t lane) { return mask >> lane & 1; }

// All lanes of each run of `size`, a power of two, in which the mask has any.
constexpr Mask whole_runs(Mask mask, uint32_t size) {
  Mask all = 0;
  for (uint32_t first = 0; first < kLanes; first += size) {
    if (mask >> first & first_lanes(size)) all |= first_lanes(size) << first;
  }
  return all;
}

// As in `for (const uint32_t lane : Lanes{mask})`.
struct Lanes {
  Mask left = 0;

  Lanes begin() const { return *this; }
  Lanes end() const { return {}; }
  uint32_t operator*() const { return std::countr_zero(left); }
  void operator++() { left &= left - 1; }
  bool operator==(const Lanes&) const = default;
};

// The channels of a texel, or the pixels of a quad.
using U4 = uint32_t __attribute__((vector_size(16)));
using I4 = int32_t __attribute__((vector_size(16)));
using F4 = float __attribute__((vector_size(16)));

inline F4 as_floats(U4 bits) { return std::bit_cast<F4>(bits); }
inline U4 as_bits(F4 values) { return std::bit_cast<U4>(values); }
inline F4 all_of(float value) { return F4{value, value, value, value}; }
// A NaN gives `least`.
inline F4 clamped(F4 values, float least, float most) {
  return _mm_min_ps(_mm_max_ps(values, all_of(least)), all_of(most));
}

// A value of 64 bits takes two rows that follow each other.
struct alignas(64) Row {
  uint32_t words[kLanes];

  uint32_t& operator[](size_t lane) { return words[lane]; }
  uint32_t operator[](size_t lane) const { return words[lane]; }
  float real(size_t lane) const { return std::bit_cast<float>(words[lane]); }
  uint64_t& wide(size_t lane) { return reinterpret_cast<uint64_t*>(this)[lane]; }
  uint64_t wide(size_t lane) const { return reinterpret_cast<const uint64_t*>(this)[lane]; }
  F4& quad(size_t index) { return reinterpret_cast<F4*>(words)[index]; }
  void fill(uint32_t word) {
    for (uint32_t& each : words) each = word;
  }
};

// While it lives, this thread's floats too small to be normal are taken for zero, or are not.
class Flushing {
 public:
  explicit Flushing(bool flushes) {
    _mm_setcsr(flushes ? before_ | kFlushBits : before_ & ~kFlushBits);
  }
  Flushing(const Flushing&) = delete;
  ~Flushing() { _mm_setcsr(before_); }

 private:
  static constexpr uint32_t kFlushBits = 0x8040;
  uint32_t before_ = _mm_getcsr();
};

}  // namespace fp::cpu
