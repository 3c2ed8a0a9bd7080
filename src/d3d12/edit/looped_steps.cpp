#include "d3d12/edit/looped_steps.h"

namespace fp::edit {

std::optional<Step> LoopedSteps::next() {
  while (runs_ == 0 || finished_ < runs_) {
    std::optional<Step> step = source_.next();
    if (step && is_needed(*step)) return step;
    if (!step && ++finished_ != runs_) source_.rewind();
  }
  return std::nullopt;
}

void LoopedSteps::rewind() {
  source_.rewind();
  finished_ = 0;
  kept_.clear();
}

bool LoopedSteps::is_needed(const Step& step) {
  const auto is_new = [&](ObjectId id) { return kept_.insert(id).second || finished_ == 0; };
  using steps::Kind;
  switch (step.kind) {
    case Kind::Created: return is_new(unpacked<steps::Created>(step.bytes).id);
    case Kind::Queue: return is_new(unpacked<steps::Queue>(step.bytes).id);
    case Kind::DescriptorHeap: return is_new(unpacked<steps::DescriptorHeap>(step.bytes).info.id);
    case Kind::Destroyed: kept_.erase(unpacked<steps::Destroyed>(step.bytes).id); break;
    case Kind::Restart: kept_.clear(); break;
    default: break;
  }
  return true;
}

}  // namespace fp::edit
