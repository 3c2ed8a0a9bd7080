// Marks the texels of a target that a draw covers, or that pass one of its tests.
#pragma once

#include "d3d12/probe/bench.h"
#include "d3d12/probe/pipeline_variants.h"

namespace fp::probe {

Bytes draw_overlay(Bench& bench, PipelineVariants& variants, Overlay kind, Moment moment,
                   const Region& slice, uint32_t sample);

}  // namespace fp::probe
