// Writes a draw, a dispatch or a pass of a capture, with only what it needs, as a spool.
#pragma once

#include "vulkan/cut/cut_survey.h"
#include "vulkan/replay/replay.h"

namespace fp::vk::cutting {

// Throws an Error if the runtime fails before the chosen calls.
CutSummary write_cut(StepSource& source, const SurveyedSteps& survey, const Choice& choice,
                     bool may_run, ReplayTarget& on, const ReplayOptions& options,
                     const std::filesystem::path& spool);

}  // namespace fp::vk::cutting
