// Finds the draws of a stretch whose primitives reach a texel, with no pixel shader.
#pragma once

#include "d3d12/probe/texel_lens.h"

namespace fp::probe {

// One for each work. It may be true of a draw that only reaches another layer or sample there.
std::vector<bool> reaching_draws(Bench& bench, PipelineVariants& variants, const TexelLens& lens,
                                 const Region& slice, const Progress& progress);

}  // namespace fp::probe
