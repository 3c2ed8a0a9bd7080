// Bounds what a sample gives, from the bounds of its place.
#pragma once

#include "judge/footprint.h"

namespace fp::judge {

std::array<Bounds, 4> sample_bounds(const ir::Op& op, const SampleSpans& given,
                                    std::array<int32_t, 3> offsets, const cpu::View& view,
                                    const cpu::Sampler& sampler, const Precision& precision);

}  // namespace fp::judge
