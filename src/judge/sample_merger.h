// Tests and blends a fragment with bounds into each state that its sample can be in.
#pragma once

#include "cpu/draw.h"
#include "judge/blending.h"
#include "judge/facet.h"
#include "judge/samples.h"

namespace fp::judge {

// Which of a draw's targets is being judged.
struct JudgedTarget {
  const cpu::View* view = nullptr;
  std::optional<size_t> slot;  // Empty for depth and stencil.
};

// What a pixel shader gives on one of its ways.
struct Shaded {
  Cover stays = Cover::Yes;  // Unless it is discarded.
  Doubt doubt{};             // That it can go this way.
  Channels colour, second;
  std::optional<Bounds> depth, coverage, reference, alpha;
};

struct Fragment {
  cpu::SamplePlace place;
  Cover cover{};
  Span depth;
  Span depth_limits;
  bool is_front = true;
  std::span<const Shaded> ways;
  Author author;
};

class SampleMerger {
 public:
  SampleMerger(const cpu::Draw& draw, JudgedTarget target, const Precision& precision);

  // Whether any fragment can change what is being judged, now or through a later test.
  bool has_effect() const;
  // Whether it fails the depth test in every state, and will after those before it too.
  bool surely_fails(Sample& sample, cpu::SamplePlace place, Span depth) const;
  void merge(Sample& sample, const Fragment& fragment) const;
  // After a primitive that is not followed.
  void smear(Sample& sample, cpu::SamplePlace place) const;

 private:
  void start(Sample& sample, cpu::SamplePlace place) const;
  void test(Possible state, const Fragment& fragment, const Shaded& shaded, bool writes,
            Sample& into) const;
  void leave(Possible state, const Fragment& fragment, const Shaded& shaded,
             cpu::StencilChange change, Sample& into) const;

  const cpu::Draw& draw_;
  const cpu::Tests& tests_;
  const JudgedTarget target_;
  const Precision& precision_;
  const Layout& layout_;
  const Channel* depth_ = nullptr;  // Null if it is not tested.
  bool has_stencil_ = false;
  bool writes_depth_ = false;
  bool tests_early_ = false;
  std::optional<Blender> blender_;  // Empty if no colour is written there.
};

}  // namespace fp::judge
