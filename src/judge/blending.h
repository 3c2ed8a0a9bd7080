// Bounds what blending a fragment leaves in a texel.
#pragma once

#include "cpu/pipeline.h"
#include "judge/arithmetic.h"
#include "judge/layout.h"

namespace fp::judge {

using Channels = std::array<Bounds, 4>;

class Blender {
 public:
  Blender(const cpu::Blend& blend, const Layout& layout, cpu::F4 constant,
          const Precision& precision);

  // `second` is the shader's second output, for the blends that take two.
  TexelRanks merged(const Channels& colour, const Channels& second, const TexelRanks& before) const;

 private:
  struct Inputs {
    Channels source, second, target;
  };

  Bounds entering(const Bounds& value, uint32_t channel) const;
  Bounds coarse(const Bounds& value, uint32_t channel) const;
  Bounds factor(cpu::Factor factor, const Inputs& in, uint32_t channel) const;
  Bounds blended(const Inputs& in, uint32_t channel) const;

  const cpu::Blend& blend_;
  const Layout& layout_;
  const Precision& precision_;
  Arithmetic arithmetic_;
  Channel widest_;  // Stands for those that the format lacks.
  Channels constant_;
};

}  // namespace fp::judge
