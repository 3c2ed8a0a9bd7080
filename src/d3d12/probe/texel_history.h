// Finds the draws of a stretch that reach a texel, and what each does there.
#pragma once

#include "d3d12/probe/bench.h"
#include "d3d12/probe/pipeline_variants.h"

namespace fp::probe {

FollowedTexel follow_texel(Bench& bench, PipelineVariants& variants, const Region& slice,
                           TexelPlace texel, const Progress& progress);

}  // namespace fp::probe
