// A frame whose draws a test runtime can tell apart, for test_compare.py.
#include <array>
#include <utility>

#include "kit.h"

namespace scenes {
namespace {

constexpr LONG kSide = 20;

Target large_target(Kit& kit, const std::string& name) {
  D3D12_RESOURCE_DESC desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
  desc.Width = desc.Height = kSide;
  const Resource made = kit.texture(name, desc, kTarget);
  return {made, kit.rtv(made)};
}

// Draw N has N instances, and writes N to a texel of its own. Gives what the target then holds.
Bytes draw_numbers(const List& list, uint32_t first, uint32_t count, uint32_t background) {
  list->SetPipelineState(list.kit->graphics(shaders::scenes_paint));
  Words texels(size_t{kSide} * kSide, background);
  for (LONG index = 0; std::cmp_less(index, count); ++index) {
    const D3D12_RECT texel{index % kSide, index / kSide, index % kSide + 1, index / kSide + 1};
    const Words arguments{texels[index] = first + index, 0, 0};
    list->RSSetScissorRects(1, &texel);
    list->SetGraphicsRoot32BitConstants(kArguments, arguments.size(), arguments.data(), 0);
    list->DrawInstanced(3, first + index, 0, 0);
  }
  return bytes_of(texels);
}

SCENE(numbered_draws) {
  const Target plain = large_target(kit, "<b>plain</b>");
  const Target enclosed = large_target(kit, "enclosed");
  Kit::begin();
  List& list = kit.list();
  const std::array<float, 4> seven{7, 7, 7, 7};
  list->ClearRenderTargetView(plain.view, seven.data(), 0, nullptr);
  expect({"transfer", "<b>plain</b>", filled(7, size_t{kSide} * kSide)});
  list.bind(plain);
  expect({"target", "<b>plain</b>", draw_numbers(list, 1, 300, 7)});
  kit.run(list);

  List& next = kit.list();
  const auto newer = next.newer();
  require(static_cast<bool>(newer));
  const D3D12_RENDER_PASS_RENDER_TARGET_DESC target{
      enclosed.view,
      {D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_PRESERVE},
      {D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE}};
  next.bind(enclosed);  // For a runtime that ignores the render pass.
  newer->BeginRenderPass(1, &target, nullptr, D3D12_RENDER_PASS_FLAG_NONE);
  expect({"target", "enclosed", draw_numbers(next, 301, 3, 0)});
  newer->EndRenderPass();
  kit.run(next);
  kit.end();
  expect_passes({300, 3});
}

}  // namespace
}  // namespace scenes
