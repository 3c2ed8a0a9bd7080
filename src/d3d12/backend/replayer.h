// Runs a capture, with its rules applied, in each of the ways that the engine asks for.
#pragma once

#include "d3d12/replay/replay.h"
#include "model/backend.h"

namespace fp {

std::unique_ptr<Replayer> make_replayer(const FrameFile& file, const Rules& rules,
                                        std::unique_ptr<ReplayTarget> target, RanOn on,
                                        const ReplayOptions& options);

}  // namespace fp
