// Tests a sample's depth and stencil, and blends its colours into the targets.
#pragma once

#include "cpu/triangle_setup.h"

namespace fp::cpu {

uint8_t changed_stencil(StencilChange change, uint8_t stored, uint8_t reference);

inline bool has_texel(const View& target, SamplePlace place) {
  const Level& level = target.levels[0];
  return place.x < level.width && place.y < level.height &&
         place.layer < (target.is_volume ? level.depth : target.layers) &&
         place.sample < target.samples;
}

inline uint8_t* texel_in(const View& target, SamplePlace place) {
  const uint32_t slice = target.is_volume ? place.layer : 0;
  return target.levels[place.layer - slice].at(place.x, place.y, slice, place.sample,
                                               target.codec->bytes);
}

class DepthTester {
 public:
  explicit DepthTester(const Draw& draw);

  bool has_tests() const { return depth_ || stencil_; }
  // Whether one that fails now would also fail after those before it have been drawn.
  bool can_reject_early() const;
  bool fails_depth(const Triangle& triangle, SamplePlace place, float depth) const;
  // Changes the targets as the fragment does.
  FragmentResult apply(const Triangle& triangle, SamplePlace place, float depth,
                       uint8_t reference) const;
  // As the target would hold it.
  double rounded(float depth) const { return steps_ ? in_steps(depth) / steps_ : depth; }

 private:
  double in_steps(float depth) const;
  double stored_at(const uint8_t* texel) const;
  bool passes(const Triangle& triangle, double given, double stored) const;

  const Draw& draw_;
  const Tests& tests_;
  const View* depth_;
  const View* stencil_;
  double steps_ = 0;  // 0 for floats.
  bool is_foreign_ = false;
};

// `second` is the shader's second output, for the blends that take two.
void merge_colour(const Blend& blend, const Codec& codec, U4 colour, U4 second, F4 constant,
                  uint8_t* texel);

}  // namespace fp::cpu
