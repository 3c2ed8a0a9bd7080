// The steps of a cut, worked out with no runtime.
#pragma once

#include "vulkan/cut/cut_tapes.h"

namespace fp::vk::cutting {

struct CutSteps {
  std::vector<Step> steps;
  std::vector<CutCopy> copies;  // Every copy of the steps, with its id.
  EventId first_event{};        // In the cut, of the chosen calls.
  EventId last_event{};
};

// Without `may_run`, a chosen call gets only the checkpoints that the live run has.
CutSteps cut_steps(StepSource& source, const SurveyedSteps& survey, const Choice& choice,
                   bool may_run);

}  // namespace fp::vk::cutting
