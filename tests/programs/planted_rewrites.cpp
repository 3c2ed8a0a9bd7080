// Images that are written again right after we copy them, and are large enough for a real GPU to
// overlap the two if a barrier is missing. tests/system/test_scenes.py knows their values.
#include "kit.h"

namespace scenes {
namespace {

SCENE(depth_stencil_rewritten) {
  constexpr uint32_t kRounds = 4;
  auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL, DXGI_FORMAT_R32G8X24_TYPELESS);
  desc.Width = desc.Height = 1024;
  const Resource buffer = kit.make("depth", desc, kDepthWrite);
  const auto writable = kit.dsv(buffer, D3D12_DSV_FLAG_NONE);
  const auto only_stencil = kit.dsv(buffer, D3D12_DSV_FLAG_READ_ONLY_DEPTH);
  auto pipeline = kit.depth_desc();
  ID3D12PipelineState* const both = kit.pipeline(pipeline);
  pipeline.DepthStencilState.DepthWriteMask = D3D12_DEPTH_WRITE_MASK_ZERO;
  ID3D12PipelineState* const stencil = kit.pipeline(pipeline);

  Kit::begin();
  List& list = kit.list();
  for (uint32_t round = 1; round <= kRounds; ++round) {
    list->ClearDepthStencilView(writable, D3D12_CLEAR_FLAG_DEPTH | D3D12_CLEAR_FLAG_STENCIL, 1, 0,
                                0, nullptr);
    list->OMSetRenderTargets(0, nullptr, FALSE, &writable);
    list->OMSetStencilRef(round);
    list.draw(both, 0, static_cast<float>(round) / 8);
    list.barrier(buffer, kDepthWrite, kDepthRead, 0);
    list->OMSetRenderTargets(0, nullptr, FALSE, &only_stencil);
    list->OMSetStencilRef(100 + round);
    list.draw(stencil, 0);
    list.barrier(buffer, kDepthRead, kDepthWrite, 0);
  }
  kit.run(list);
  kit.end();
}

}  // namespace
}  // namespace scenes
