#include "d3d12/probe/depth_tests.h"
#include "cpu/merger.h"

namespace fp::probe {
namespace {

bool compares(D3D12_COMPARISON_FUNC function, double given, double stored) {
  return cpu::holds(static_cast<cpu::Comparison>(function), given, stored);
}

}  // namespace

FragmentResult SampleTests::apply(double depth, bool front_facing, TexelState& sample) const {
  if (sample.depth && desc.DepthBoundsTestEnable &&
      !(bounds[0] <= *sample.depth && *sample.depth <= bounds[1]))
    return FragmentResult::DepthBounds;

  const D3D12_DEPTH_STENCILOP_DESC1& face = front_facing ? desc.FrontFace : desc.BackFace;
  const uint8_t reference = references[!front_facing];
  const bool has_stencil = sample.stencil && desc.StencilEnable;
  const auto end = [&](FragmentResult result, D3D12_STENCIL_OP operation) {
    if (!has_stencil) return result;
    const uint8_t changed =
        *sample.stencil ^ cpu::changed_stencil(static_cast<cpu::StencilChange>(operation),
                                               *sample.stencil, reference);
    *sample.stencil ^= changed & face.StencilWriteMask;
    return result;
  };
  if (has_stencil && !compares(face.StencilFunc, reference & face.StencilReadMask,
                               *sample.stencil & face.StencilReadMask))
    return end(FragmentResult::Stencil, face.StencilFailOp);
  if (sample.depth && desc.DepthEnable) {
    if (!compares(desc.DepthFunc, depth, *sample.depth))
      return end(FragmentResult::Depth, face.StencilDepthFailOp);
    if (desc.DepthWriteMask == D3D12_DEPTH_WRITE_MASK_ALL) sample.depth = depth;
  }
  return end(FragmentResult::Passed, face.StencilPassOp);
}

}  // namespace fp::probe
