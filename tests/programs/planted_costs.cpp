// The programs of tests/system/test_costs.py, whose calls can reach far more than they write.
#include "kit.h"

namespace scenes {
namespace {

constexpr uint64_t kArenaBytes = 80 << 20;

// Dispatch N adds N to four words at N MiB, through a root view that reaches the buffer's end.
SCENE(root_views_into_an_arena) {
  const Resource arena = kit.make(
      "arena", buffer_desc(kArenaBytes, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS), kCommon);
  Kit::begin();
  List& list = kit.list();
  for (uint32_t number = 1; number <= 40; ++number) {
    list->SetComputeRootUnorderedAccessView(kWords, address(arena) + (uint64_t{number} << 20));
    list.dispatch(shaders::scenes_add, {}, number);
  }
  kit.run(list);
  kit.end();
}

// Twenty passes, each in a submission of its own, which change a corner of a target of 4 MiB.
SCENE(small_changes_to_a_large_target) {
  auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
  desc.Width = desc.Height = 1024;
  const Resource image = kit.texture("image", desc, kTarget);
  const Target target{image, kit.rtv(image)};
  const D3D12_RECT corner{0, 0, 4, 4};
  Kit::begin();
  for (uint32_t pass = 1; pass <= 20; ++pass) {
    List& list = kit.list();
    list.bind(target);
    list->RSSetScissorRects(1, &corner);
    list.paint(pass);
    kit.run(list);
  }
  kit.end();
}

}  // namespace
}  // namespace scenes
