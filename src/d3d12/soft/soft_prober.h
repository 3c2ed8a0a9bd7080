// Redoes stretches of a capture on the CPU, for questions about what happened in them.
#pragma once

#include "d3d12/soft/machine.h"
#include "model/probing.h"

namespace fp::soft {

std::unique_ptr<Prober> make_prober(const FrameFile& file, Settings settings);

}  // namespace fp::soft
