// Gives the CPU's bench the works of a stretch.
#pragma once

#include "redo/bench.h"

namespace fp::soft {

std::unique_ptr<redo::Bench> make_bench(const FrameFile& file, redo::Settings settings);

}  // namespace fp::soft
