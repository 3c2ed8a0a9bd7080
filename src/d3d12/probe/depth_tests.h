// Direct3D's tests of depth and stencil for one sample, on the CPU.
#pragma once

#include "d3d12/api/direct3d.h"
#include "model/fragments.h"

namespace fp::probe {

struct SampleTests {
  D3D12_DEPTH_STENCIL_DESC2 desc{};
  std::array<uint32_t, 2> references{};  // Front, and back.
  std::array<float, 2> bounds{0, 1};

  // Changes the depth and the stencil of `sample` as the fragment does. One that it lacks always
  // passes.
  FragmentResult apply(double depth, bool front_facing, TexelState& sample) const;
};

}  // namespace fp::probe
