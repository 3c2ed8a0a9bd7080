// Which of a dispatch's inputs a snapshot takes first, and which do not fit.
#pragma once

#include "base/text.h"
#include "model/copies.h"

namespace fp {

struct InputLimits {
  uint64_t each = 0;  // For all that is reached of one resource.
  uint64_t all = 0;
};

// The lowest comes first. An array may name a whole heap, which must not crowd out what the shader
// surely uses.
inline auto rank_of_input(bool is_buffer, bool atomic, bool declared) {
  return std::tuple(!atomic || is_buffer, !declared, is_buffer);
}

// Adds its bytes to those that are `taken`, or else gives the gap that it leaves.
inline std::optional<Gap> take_input(ObjectId resource, uint64_t bytes, InputLimits limits,
                                     uint64_t& taken) {
  const uint64_t room = limits.all - taken;
  if (bytes <= limits.each && bytes <= room) {
    taken += bytes;
    return std::nullopt;
  }
  return Gap{GapKind::SnapshotLimit, 0, resource,
             bytes > limits.each
                 ? text("the input has {} bytes, and --image-limit is {}", bytes, limits.each)
                 : text("the input has {} bytes, and {} are left of --run-limit", bytes, room)};
}

}  // namespace fp
