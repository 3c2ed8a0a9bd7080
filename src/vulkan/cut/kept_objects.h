// The objects and descriptors that a cut's calls lead to.
#pragma once

#include "vulkan/cut/cut_survey.h"
#include "vulkan/player/storing_pass.h"
#include "vulkan/stored/stored_objects.h"

namespace fp::vk::cutting {

struct KeptObjects {
  std::vector<StepBody> steps;  // They make and name all of them. A cut destroys none.
  std::set<ObjectId> ids;
  std::map<uint32_t, std::map<ObjectId, step::Descriptors>> descriptors;  // By step and set.
  AttachmentLayouts reopened_layouts;  // Those from which a reopened render pass object starts.
};

KeptObjects kept_objects(StepSource& source, const SurveyedSteps& survey, const Choice& choice);

// Gives each step of the survey with its number, once `objects` has followed it.
void for_each_surveyed(StepSource& source, const SurveyedSteps& survey, StoredObjects& objects,
                       const std::function<void(const Step&, uint32_t)>& take);

bool is_kept(Position call, const SurveyedSteps& survey, const Choice& choice);
bool keeps_any(uint32_t step, const Choice& choice);

}  // namespace fp::vk::cutting
