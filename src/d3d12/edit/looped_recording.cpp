#include "d3d12/edit/looped_recording.h"

namespace fp::edit {

std::optional<Step> LoopedRecording::next() {
  while (runs_ == 0 || finished_ < runs_) {
    std::optional<Step> step = once_.next();
    if (step && is_needed(*step)) return step;
    if (!step && ++finished_ != runs_) once_.rewind();
  }
  return std::nullopt;
}

void LoopedRecording::rewind() {
  once_.rewind();
  finished_ = 0;
  kept_.clear();
}

bool LoopedRecording::is_needed(const Step& step) {
  const auto is_new = [&](ObjectId id) { return kept_.insert(id).second || finished_ == 0; };
  using records::Kind;
  switch (step.kind) {
    case Kind::Created: return is_new(unpacked<records::Created>(step.bytes).id);
    case Kind::Queue: return is_new(unpacked<records::Queue>(step.bytes).id);
    case Kind::DescriptorHeap: return is_new(unpacked<records::DescriptorHeap>(step.bytes).info.id);
    case Kind::Destroyed: kept_.erase(unpacked<records::Destroyed>(step.bytes).id); break;
    case Kind::Restart: kept_.clear(); break;
    default: break;
  }
  return true;
}

}  // namespace fp::edit
