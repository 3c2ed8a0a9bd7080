// The programs of tests/system/test_stricter_rules.py.
#include <array>
#include <cstdio>

#include "kit.h"

namespace scenes {
namespace {

Com<ID3D12Heap> heap_for(const Kit& kit, D3D12_HEAP_FLAGS sorts) {
  const D3D12_HEAP_DESC memory{1 << 20, {D3D12_HEAP_TYPE_DEFAULT}, 0, sorts};
  Com<ID3D12Heap> heap;
  ok(kit.device->CreateHeap(&memory, heap.iid(), heap.out()));
  return heap;
}

void clear(const List& list, const Resource& target, float value) {
  list->ClearRenderTargetView(list.kit->rtv(target), std::array<float, 4>{value}.data(), 0,
                              nullptr);
}

// "early" is cleared to 5, and is still read once "late" has been cleared to 9 in its memory.
SCENE(read_of_a_target_that_lost_its_memory) {
  const auto heap = heap_for(kit, D3D12_HEAP_FLAG_ALLOW_ONLY_RT_DS_TEXTURES);
  const auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
  const Resource early = kit.place("early", heap, desc, kTarget);
  const Resource late = kit.place("late", heap, desc, kTarget);
  const Resource copy = kit.texture("copy", texture_desc({}), kCopyTo);
  Kit::begin();
  List& list = kit.list();
  clear(list, early, 5);
  list.barrier(early, kTarget, kCopyFrom);
  clear(list, late, 9);
  list.barrier(late, kTarget, kCopyFrom);
  list->CopyResource(copy.get(), early.get());
  kit.run(list);
  kit.end();
}

SCENE(one_heap_for_all_sorts) {
  const auto heap = heap_for(kit, D3D12_HEAP_FLAG_ALLOW_ALL_BUFFERS_AND_TEXTURES);
  const Resource words = kit.place(
      "words", heap, buffer_desc(16, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS), kCommon);
  Kit::begin();
  List& list = kit.list();
  list.dispatch(shaders::scenes_add, words, 3);
  kit.run(list);
  kit.end();
}

SCENE(calls_that_the_debug_layer_dislikes) {
  const Resource words = kit.buffer("words");
  const Target colour = kit.target("colour");
  List& idle = kit.list();
  idle->SetPipelineState(kit.graphics(shaders::scenes_paint));
  idle->DrawInstanced(3, 0, 0, 0);
  idle.close();
  List& list = kit.list();
  list.dispatch(shaders::scenes_add, words, 1);
  list->Dispatch(0, 1, 1);
  list->Dispatch(0, 1, 1);
  list.close();
  std::fputs("the capture begins\n", stderr);
  Kit::begin();
  kit.submit({&idle, &list});
  kit.end();
  std::fputs("the capture has ended\n", stderr);
  kit.list()->Dispatch(0, 1, 1);
}

SCENE(experimental_shaders) {
  constexpr IID kShaderModels{
      0x76f5573e, 0xf13a, 0x40f5, {0xb2, 0x97, 0x81, 0xce, 0x9e, 0x18, 0x93, 0x3f}};
  ok(D3D12EnableExperimentalFeatures(1, &kShaderModels, nullptr, nullptr));
  const Resource words = kit.buffer("words");
  Kit::begin();
  List& list = kit.list();
  list.dispatch(shaders::scenes_add, words, 3);
  kit.run(list);
  kit.end();
}

// Before the capture, the depth of "moved" is made readable with the first sample at 5, and that of
// "usual" in the next list with no positions. The capture reads both.
SCENE(depth_with_sample_positions) {
  const auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL, DXGI_FORMAT_R32_TYPELESS);
  const Resource moved = kit.make("moved", desc, kDepthWrite);
  const Resource usual = kit.make("usual", desc, kDepthWrite);
  const Resource copy = kit.make("copy", texture_desc({}, DXGI_FORMAT_R32_TYPELESS), kCopyTo);
  List& first = kit.list();
  D3D12_SAMPLE_POSITION position{5, 1};
  first.newer<ID3D12GraphicsCommandList1>()->SetSamplePositions(1, 1, &position);
  first.barrier(moved, kDepthWrite, kCopyFrom);
  List& second = kit.list();
  second.barrier(usual, kDepthWrite, kCopyFrom);
  kit.submit({&first, &second});
  Kit::begin();
  for (const Resource& depth : {moved, usual}) {
    List& list = kit.list();
    list->CopyResource(copy.get(), depth.get());
    kit.run(list);
  }
  kit.end();
}

// A shader adds words of 21 to words of 0, from a buffer of 64 KiB in the GPU's own memory.
SCENE(source_in_a_gpu_upload_heap) {
  const Resource source =
      kit.make("source", buffer_desc(65536), kCommon, D3D12_HEAP_TYPE_GPU_UPLOAD);
  write(source, Words(16384, 21));
  const Resource words = kit.buffer("words");
  Kit::begin();
  List& list = kit.list();
  list->SetComputeRootShaderResourceView(kSource, address(source));
  list.dispatch(shaders::scenes_add_source, words);
  kit.run(list);
  kit.end();
}

}  // namespace
}  // namespace scenes
