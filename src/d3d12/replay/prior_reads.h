// A recording that also reads some of its checkpoints just before the work that they follow.
#pragma once

#include <functional>

#include "d3d12/stored/step_source.h"

namespace fp {

class PriorReads : public StepFilter {
 public:
  // `is_wanted` is asked about each checkpoint once its submission is given. It must be in the same
  // state before that work as after it.
  PriorReads(StepSource& source, std::function<bool(uint64_t checkpoint)> is_wanted)
      : StepFilter(source), is_wanted_(std::move(is_wanted)) {}

  // Empty for the id of a copy that this did not add.
  std::optional<uint64_t> checkpoint_of(uint64_t copy) const;

  std::optional<Step> next() override;

 private:
  std::function<bool(uint64_t)> is_wanted_;
  std::vector<uint64_t> added_;
};

}  // namespace fp
