// Placed textures that get their memory back through a barrier that does not name them.
#include <array>

#include "kit.h"

namespace scenes {
namespace {

void alias(const List& list, const Resource& before, const Resource& after) {
  const D3D12_RESOURCE_BARRIER barrier{.Type = D3D12_RESOURCE_BARRIER_TYPE_ALIASING,
                                       .Aliasing = {before.get(), after.get()}};
  list->ResourceBarrier(1, &barrier);
}

// Before the capture, `history` loses its memory, gets it back and is cleared. The capture draws
// over one row of it.
void draw_on_history(Kit& kit, bool names_the_loser) {
  const D3D12_HEAP_DESC memory{
      1 << 20, {D3D12_HEAP_TYPE_DEFAULT}, 0, D3D12_HEAP_FLAG_ALLOW_ONLY_RT_DS_TEXTURES};
  Com<ID3D12Heap> heap;
  ok(kit.device->CreateHeap(&memory, heap.iid(), heap.out()));
  const auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
  const Resource history = kit.place("history", heap, desc, kTarget);
  const Resource scratch = kit.place("scratch", heap, desc, kTarget);
  List& before = kit.list();
  alias(before, history, scratch);
  before->ClearRenderTargetView(kit.rtv(scratch), std::array<float, 4>{5}.data(), 0, nullptr);
  alias(before, names_the_loser ? scratch : Resource(), {});
  before->ClearRenderTargetView(kit.rtv(history), std::array<float, 4>{77}.data(), 0, nullptr);
  kit.run(before);

  Kit::begin();
  List& list = kit.list();
  const D3D12_RECT first_row{0, 0, 4, 1};
  list->RSSetScissorRects(1, &first_row);
  list.bind({history, kit.rtv(history)});
  list.paint(9);
  expect({"target", "history", bytes_of(words_of(Words(4, 9), Words(12, 77)))});
  kit.run(list);
  kit.end();
  expect_passes({1});
}

SCENE(aliasing_barrier_that_names_nothing) { draw_on_history(kit, false); }

SCENE(aliasing_barrier_that_names_only_the_loser) { draw_on_history(kit, true); }

}  // namespace
}  // namespace scenes
