// Keeps a capture within its limit, so that none runs without end.
#pragma once

#include "d3d12/plan/plan.h"

namespace fp {

// A small copy costs more in rows and calls than in bytes.
uint64_t cost_in_capture(const Copy& copy);

// Takes the checkpoints' costs from `room`. From the first that does not fit, they are left out,
// with one gap, and `room` is 0. The plan has no splits yet.
void keep_within(uint64_t& room, Plan& plan);

}  // namespace fp
