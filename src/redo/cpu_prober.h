// Redoes stretches of a capture on the CPU, for questions about what happened in them.
#pragma once

#include "redo/bench.h"

namespace fp::redo {

std::unique_ptr<Prober> make_prober(std::unique_ptr<Bench> bench);

}  // namespace fp::redo
