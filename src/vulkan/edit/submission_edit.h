// Applies rules to the calls of one submission.
#pragma once

#include <set>

#include "vulkan/edit/additions.h"
#include "vulkan/edit/edits.h"
#include "vulkan/rewrite/variants.h"

namespace fp::vk::editing {

struct Effects {
  std::map<uint32_t, uint64_t> events_by_rule;
  std::set<uint64_t> checkpoints;  // Those that an edited event can write.
};

struct EditContext {
  const Edits& edits;
  Additions& added;
  Variants& variants;
  Effects& effects;
};

// Refuses a rule that cannot be applied.
void edit_submission(Step& submission, const EditContext& context);

}  // namespace fp::vk::editing
