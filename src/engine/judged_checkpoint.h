// In the worker: finds the work behind a checkpoint, and has the CPU judge two versions of it.
#pragma once

#include "engine/stretches.h"

namespace fp {

// A value is wrong only if that work started from the bytes that both sides had. Throws an Error
// for an unknown answer.
Ruling judge_checkpoint(const FrameFile& file, Stretches& stretches, const JudgeRequest& request,
                        const Progress& progress);

}  // namespace fp
