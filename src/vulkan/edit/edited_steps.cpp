#include "vulkan/edit/edited_steps.h"

#include "selection/selection.h"

namespace fp::vk::editing {

EditedSteps::EditedSteps(StepSource& original, const FrameFile& file,
                         const std::vector<edit::Rule>& rules)
    : AddingSteps(original, first_added_id(file)), edits_(file, rules) {
  rewind();
  while (next()) {
  }
  for (const Edit& each : edits_.all) {
    const uint64_t events = effects_.events_by_rule[results_.rules.size()];
    if (events == 0) edit::refuse_as_idle(each.rule, each.shader.stage);
    results_.rules.emplace_back(each.rule.text, events);
  }
  edited_checkpoints_ = std::move(effects_.checkpoints);
  rewind();
}

void EditedSteps::rewind() {
  AddingSteps::rewind();
  variants_.emplace(*added_);
  effects_ = {};
}

void EditedSteps::edit(Step& step) {
  if (step.as<steps::Restart>()) variants_.emplace(*added_);
  const auto& selected = edits_.by_event;
  if (!step.events.empty() &&
      selected.lower_bound(step.events.front()) != selected.upper_bound(step.events.back()))
    edit_submission(step, {edits_, *added_, *variants_, effects_});
}

}  // namespace fp::vk::editing
