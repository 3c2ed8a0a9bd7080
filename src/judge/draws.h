// Runs draws over bounds, for some samples of one target. No target's memory is written.
#pragma once

#include <deque>

#include "judge/fragments.h"

namespace fp::judge {

class DrawJudge : private cpu::Watcher, private cpu::Lens {
 public:
  DrawJudge(Samples& samples, const Precision& precision)
      : samples_(samples), precision_(precision), for_vertices_(precision, drawn_) {}

  // Throws an Error for an unknown answer at what it lacks, and past the limits.
  void run(cpu::Draw draw, const cpu::Call& call, cpu::Workers& workers, JudgedTarget target,
           const Author& author);

 private:
  struct Running {
    const cpu::Draw& draw;
    const cpu::Call& call;
    cpu::Workers& workers;
    JudgedTarget target;
    const Author& author;
    const SampleMerger& merger;
  };

  void note_targets(const cpu::Draw& draw);

  // The executor assembles the primitives and fetches the attributes. Each wave of vertices that it
  // starts is then run once more, over bounds.
  cpu::Pace pace() const override { return cpu::Pace::Fast; }
  void began(const cpu::Wave& plain, cpu::Mask lanes) override;
  bool handed_on(const cpu::Geometry& geometry) override;

  Samples& samples_;
  const Precision precision_;
  Drawn drawn_;
  Easel for_vertices_;
  std::deque<Easel> for_pixels_;
  const Running* running_ = nullptr;
  std::vector<Bounds> vertices_;
  uint32_t view_ = 0;
};

}  // namespace fp::judge
