// Runs a clear, a copy or a resolve, and bounds what it leaves in the samples that are being
// judged.
#pragma once

#include "judge/samples.h"
#include "redo/bench.h"

namespace fp::redo {

// `tested` holds the depth and the stencil that draws before it have used.
void judge_transfer(Bench& bench, size_t work, const Region& region,
                    std::span<const std::span<uint8_t>> tested, const judge::Precision& precision,
                    judge::Samples& samples);

}  // namespace fp::redo
