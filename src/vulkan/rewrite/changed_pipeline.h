// What rules make of the pipeline of one call, in a replay or in the running program.
#pragma once

#include "vulkan/rewrite/variants.h"

namespace fp::vk::editing {

struct Edit {
  edit::Rule rule;
  NewShader shader;  // Of a replacement.
};

struct RuleSite {
  const Action& action;  // It has a pipeline.
  std::span<const Edit> edits;
  std::string place;           // Errors start with it.
  std::string_view unreached;  // As require_reached() takes it.
};

struct ChangedPipeline {
  const Object* pipeline = nullptr;  // The call's own, if only dynamic state changes, or nothing.
  std::vector<uint32_t> applied;
  bool shows_order = false;  // A shader that it brings is order-dependent.
};

// Applies those of the `selected` edits that are `state`, `solid` or `replace`, and refuses one
// that cannot be. `calls` gets those that set dynamic state.
ChangedPipeline change_pipeline(const RuleSite& site, std::span<const uint32_t> selected,
                                Variants& variants, CallEdits& calls);

}  // namespace fp::vk::editing
