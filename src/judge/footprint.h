// Where in a texture a sample may fall, and at which levels of detail.
#pragma once

#include "cpu/view.h"
#include "judge/bounds.h"
#include "judge/precision.h"

namespace fp::judge {

using Spans = std::array<Span, 3>;

// The operands of a sample that are floats. Only the last two may be infinite.
struct SampleSpans {
  Spans place;
  std::array<Spans, 2> slopes;  // Across the screen, and down.
  Span layer;
  Span reference;
  Span level;
  Span clamp;
};

struct Footprint {
  Spans place;  // On its face, for a cube.
  uint32_t face = 0;
  Span wanted;                    // The level before any clamp.
  Span level;                     // After all but that to the view's mips.
  std::array<double, 2> reach{};  // Of an anisotropic filter, to either side.
};

// Empty for a cube's direction that can point to faces which do not touch.
std::optional<Footprint> footprint_of(const ir::Op& op, const SampleSpans& given,
                                      const cpu::View& view, const cpu::Sampler& sampler,
                                      const Precision& precision);

}  // namespace fp::judge
