// Hands out the 256 slots that emitters live in.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace particles {

inline constexpr size_t kMaxEmitters = 256;

enum class Slot : uint8_t {};

class EmitterSlots {
 public:
  // The lowest free slot.
  Slot take(const std::string& emitter_name) {
    for (size_t index = 0; index < kMaxEmitters; ++index) {
      if (taken_[index]) continue;
      taken_.set(index);
      return static_cast<Slot>(index);
    }
    throw std::runtime_error("cannot add the emitter '" + emitter_name + "': all " +
                             std::to_string(kMaxEmitters) +
                             " slots are in use; ask for fewer emitters");
  }

  void release(Slot slot) { taken_.reset(static_cast<size_t>(slot)); }

 private:
  std::bitset<kMaxEmitters> taken_;
};

}  // namespace particles
