// A capture with rules applied to it, step by step as it is read.
#pragma once

#include "model/rules.h"
#include "vulkan/edit/submission_edit.h"

namespace fp::vk::editing {

class EditedSteps : public AddingSteps {
 public:
  // Goes through the capture once, so that a rule which cannot be applied, or which changes
  // nothing, is refused here.
  EditedSteps(StepSource& original, const FrameFile& file, const std::vector<edit::Rule>& rules);

  void rewind() final;

  const EditResults& results() const { return results_; }
  // Whether an edited event can write it.
  bool is_edited(uint64_t checkpoint) const { return edited_checkpoints_.contains(checkpoint); }

 private:
  void edit(Step& step) final;

  Edits edits_;
  std::optional<Variants> variants_;
  Effects effects_;  // Of this pass through the capture.
  EditResults results_;
  std::set<uint64_t> edited_checkpoints_;
};

}  // namespace fp::vk::editing
