// Gives a recording again and again, so that a profiler can watch one frame.
#pragma once

#include <set>

#include "d3d12/recording/recording.h"

namespace fp::edit {

// Pipelines, queues and descriptor heaps are made once. Resources are made and filled every time,
// so that every run computes the same.
class LoopedRecording : public Recording {
 public:
  // 0 runs stands for no end.
  LoopedRecording(Recording& once, uint64_t runs) : once_(once), runs_(runs) {}

  std::optional<Step> next() override;
  void rewind() override;
  std::optional<Bytes> contents(uint64_t copy) override { return once_.contents(copy); }
  std::optional<Bytes> checkpoint(uint64_t copy) override { return once_.checkpoint(copy); }
  Bytes shader(Hash hash) override { return once_.shader(hash); }

  uint64_t finished_runs() const { return finished_; }

 private:
  bool is_needed(const Step& step);

  Recording& once_;
  uint64_t runs_;
  uint64_t finished_ = 0;
  std::set<ObjectId> kept_;
};

}  // namespace fp::edit
