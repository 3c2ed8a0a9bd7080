// A stretch of a submission as works that can each run alone, with no condition and no records.
#pragma once

#include "redo/outline.h"
#include "vulkan/soft/machine.h"

namespace fp::vk::soft {

struct FlatWork {
  uint32_t call = 0;
  std::optional<Command> command;  // Empty if its records are not known, or it runs no shader.
  std::optional<Copy> put_back;
};

struct FlatStretch : redo::Outline {
  const Step* step = nullptr;
  std::vector<FlatWork> calls;             // One for each of the works.
  std::optional<StreamCounters> counters;  // As it starts.
};

// The objects are those that the submission finds. The step must outlive the result.
std::shared_ptr<FlatStretch> flatten(const Step& step, EventSpan events, Objects& objects,
                                     StepSource& source, const LiveBytes& live);

}  // namespace fp::vk::soft
