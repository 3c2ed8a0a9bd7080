// Names one run of a shader.
#pragma once

#include <array>
#include <optional>

#include "format/packing.h"
#include "ir/stage.h"

namespace fp {

inline void pack(ByteWriter& out, const Hash& hash) { pack(out, std::tie(hash.high, hash.low)); }
inline void unpack(ByteReader& in, Hash& hash) {
  auto halves = std::tie(hash.high, hash.low);
  unpack(in, halves);
}

struct Invocation {
  Stage stage{};
  // A thread of a dispatch, or a pixel. Other stages have one number: the vertex's id, the control
  // point, the point of the domain, or the geometry shader's instance.
  std::array<uint32_t, 3> id{};
  uint32_t instance = 0;
  uint32_t primitive = 0;
  uint32_t sample = 0;

  auto operator<=>(const Invocation&) const = default;
  FP_FIELDS(stage, id, instance, primitive, sample)
};

}  // namespace fp
