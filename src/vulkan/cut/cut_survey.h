// Reads a capture up to the calls that a cut is about, and lists what each call reads and writes.
#pragma once

#include "model/survey.h"
#include "vulkan/interpret/object.h"
#include "vulkan/stored/step_source.h"

namespace fp::vk::cutting {

// In the id of contents that are really a checkpoint: the results of queries, which no cut runs.
constexpr uint64_t kOfCheckpoint = uint64_t{1} << 63;

// A render pass in whose middle the cut starts.
struct Reopened {
  uint32_t begun_by = 0;
  uint32_t subpass = 0;
  ObjectPtr object;  // Null for dynamic rendering.
};

struct SurveyedSteps : Survey {
  uint32_t start = 0;  // The step behind the last Restart.
  uint32_t end = 0;    // The last chosen call, or the one that ends its render pass.
  std::optional<Reopened> reopened;
  std::map<uint64_t, Position> contents;  // Where each is put back, by id.
  std::map<ObjectId, ObjectPtr> objects;  // Of the resources.
};

// Throws an Error if the request names nothing that can be cut.
SurveyedSteps survey_for_cut(StepSource& source, const CutRequest& request);

}  // namespace fp::vk::cutting
