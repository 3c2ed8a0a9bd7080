// Fetches a draw's vertices as one of its stages hands them on.
#pragma once

#include "d3d12/probe/bench.h"
#include "d3d12/probe/pipeline_variants.h"

namespace fp::probe {

// `stage` is as Stretch::vertices takes it.
ShadedVertices shaded_vertices(Bench& bench, PipelineVariants& variants, size_t draw,
                               const std::string& stage);

}  // namespace fp::probe
