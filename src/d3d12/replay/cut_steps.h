// The records of a cut, worked out with no runtime.
#pragma once

#include "d3d12/replay/cut_survey.h"

namespace fp::cutting {

struct CutCopy {
  Copy copy;
  ByteSource source;
};

struct CutSteps {
  std::vector<Step> steps;
  std::vector<CutCopy> copies;  // Every copy of the steps that has bytes.
  EventId first_event{};        // In the cut, of the chosen calls.
  EventId last_event{};
};

// Without `may_run`, a chosen call gets only the checkpoints that the live run has.
CutSteps cut_steps(StepSource& source, const SurveyedSteps& survey, const Choice& choice,
                   bool may_run);

}  // namespace fp::cutting
