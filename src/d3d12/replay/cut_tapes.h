// Writes shorter command lists that are still valid.
#pragma once

#include <set>

#include "d3d12/replay/cut_survey.h"

namespace fp::cutting {

// The submission with only its first `calls` calls, and whatever ends what those began.
steps::Submission first_calls(const steps::Submission& submission, uint32_t calls);

struct KeptCalls {
  std::vector<steps::List> lists;
  // For each call, its number in the original. One that was added has that of the call before it.
  std::vector<uint32_t> origins;
};

// What a cut keeps of the submission at `step`: the choice's calls, and from the floor on the
// barriers of its resources.
KeptCalls kept_calls(const steps::Submission& submission, uint32_t step,
                     const SurveyedSteps& survey, const Choice& choice);

}  // namespace fp::cutting
