// The fixed state that rules give one draw, whether its pipeline or a call must set it.
#pragma once

#include "rules/rule.h"
#include "vulkan/rewrite/call_edits.h"

namespace fp::vk::editing {

class StateEdit {
 public:
  // It must have a pipeline.
  explicit StateEdit(const Action& draw);

  // Throws an Error for bad input.
  void apply(const edit::FixedState& state);
  // With no blending, logic or coverage from alpha.
  void write_plainly();

  // Changes what the pipeline, or one of its libraries, has of the static state.
  void set_static(const VkGraphicsPipelineCreateInfo& part) const;
  // Sets the dynamic state before the draw, and sets it back behind it.
  void set_dynamic(CallEdits& tape) const;

 private:
  void set_depth(const edit::FixedState& state);
  void set_stencil(bool tests);
  void set_blends(const edit::FixedState& state);
  // Whether the subpass has that aspect attached, or with `written` can write it.
  bool has_aspect(VkImageAspectFlags aspect, bool written) const;

  const Action& draw_;
  const Pipeline& pipeline_;
  std::vector<Access> colours_;
  DrawState wanted_;
  std::optional<bool> clips_;  // Where the program says so apart from clamping.
};

}  // namespace fp::vk::editing
