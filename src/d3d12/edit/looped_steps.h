// Gives a capture again and again, so that a profiler can watch one frame.
#pragma once

#include "d3d12/stored/step_source.h"

namespace fp::edit {

// Pipelines, queues and descriptor heaps are made once. Resources are made and filled every time,
// so that every run computes the same.
class LoopedSteps : public StepFilter {
 public:
  // 0 runs stands for no end.
  LoopedSteps(StepSource& once, uint64_t runs) : StepFilter(once), runs_(runs) {}

  std::optional<Step> next() override;
  void rewind() override;

  uint64_t finished_runs() const { return finished_; }

 private:
  bool is_needed(const Step& step);

  uint64_t runs_;
  uint64_t finished_ = 0;
  std::set<ObjectId> kept_;
};

}  // namespace fp::edit
