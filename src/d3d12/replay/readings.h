// Reads checkpoints on a runtime, or a pass's targets part of the way through it.
// Takes a checkpoint that the source added for its own use, or says that it is none.
#pragma once

#include "d3d12/replay/replay.h"
#include "model/readings.h"

namespace fp {

using OwnCheckpoints = std::function<bool(uint64_t id, ByteView bytes)>;

// Throws an Error for a damaged file or a failed runtime.
void take_readings(StepSource& source, const ReadingRequest& request, const ReplayTarget& on,
                   const ReplayOptions& options, ReadingSink& sink, const OwnCheckpoints& own);

}  // namespace fp
