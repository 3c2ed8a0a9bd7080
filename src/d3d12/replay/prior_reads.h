// A recording that also reads some of its checkpoints just before the work that they follow.
#pragma once

#include <functional>

#include "d3d12/recording/recording.h"

namespace fp {

class PriorReads : public Recording {
 public:
  // `is_wanted` is asked about each checkpoint once its submission is given. It must be in the same
  // state before that work as after it.
  PriorReads(Recording& source, std::function<bool(uint64_t checkpoint)> is_wanted)
      : source_(source), is_wanted_(std::move(is_wanted)) {}

  // Empty for the id of a copy that this did not add.
  std::optional<uint64_t> checkpoint_of(uint64_t copy) const;

  std::optional<Step> next() override;
  void rewind() override { source_.rewind(); }
  std::optional<Bytes> contents(uint64_t copy) override { return source_.contents(copy); }
  std::optional<Bytes> checkpoint(uint64_t copy) override { return source_.checkpoint(copy); }
  Bytes shader(Hash hash) override { return source_.shader(hash); }

 private:
  Recording& source_;
  std::function<bool(uint64_t)> is_wanted_;
  std::vector<uint64_t> added_;
};

}  // namespace fp
