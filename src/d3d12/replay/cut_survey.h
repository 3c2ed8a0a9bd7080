// Reads a capture up to the calls that a cut is about, and lists what each call reads and writes.
#pragma once

#include "d3d12/stored/step_source.h"
#include "model/survey.h"

namespace fp::cutting {

struct SurveyedSteps : Survey {
  uint32_t start = 0;                                  // The step behind the last Restart.
  std::map<std::pair<bool, uint64_t>, Copy> copies;    // By whether it is a checkpoint, and its id.
  std::map<Position, std::vector<steps::Slot>> slots;  // Those that each call reaches.
  std::map<uint32_t, std::vector<steps::Slot>> shared_slots;  // By step: those behind Work::shared.
  std::map<ObjectId, TrackedResource> at_floor, at_end;       // The live ones.
};

// Throws an Error if the request names nothing that can be cut.
SurveyedSteps survey_for_cut(StepSource& source, const CutRequest& request);

}  // namespace fp::cutting
