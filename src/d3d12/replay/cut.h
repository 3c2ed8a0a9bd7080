// Writes a draw, a dispatch or a pass of a recording, with only what it needs, as a spool.
#pragma once

#include "d3d12/replay/cut_survey.h"
#include "d3d12/replay/replay.h"

namespace fp {

// Throws an Error if the runtime fails before the chosen calls.
CutSummary write_cut(StepSource& source, const cutting::SurveyedSteps& survey, const Choice& choice,
                     bool may_run, const ReplayTarget& on, const ReplayOptions& options,
                     const std::filesystem::path& spool);

}  // namespace fp
