// Lists, states and waits that reach across a Present.
#include "kit.h"

// clang-format off: it needs the declarations of Direct3D 12.
#include <dxgi1_4.h>
// clang-format on

#include <array>

namespace scenes {
namespace {

Com<IDXGISwapChain3> make_swap_chain(const Kit& kit) {
  HWND window =
      CreateWindowW(L"static", L"scene", WS_POPUP, 0, 0, 4, 4, nullptr, nullptr, nullptr, nullptr);
  Com<IDXGIFactory4> factory;
  ok(CreateDXGIFactory1(factory.iid(), factory.out()));
  const DXGI_SWAP_CHAIN_DESC1 desc{4,     4,      DXGI_FORMAT_R8G8B8A8_UNORM,
                                   FALSE, {1, 0}, DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                   2,     {},     DXGI_SWAP_EFFECT_FLIP_DISCARD};
  Com<IDXGISwapChain1> made;
  ok(factory->CreateSwapChainForHwnd(kit.queue.get(), window, &desc, nullptr, nullptr,
                                     reinterpret_cast<IDXGISwapChain1**>(made.out())));
  return fp::query<IDXGISwapChain3>(made.get());
}

// Each frame's work waits for a signal that the CPU gives only after Present, and its list was
// begun in the frame before. A split barrier is pending at every Present.
SCENE(signal_after_present, "--frame 2") {
  const auto swap_chain = make_swap_chain(kit);
  const auto fence = kit.make_fence();
  const Resource words = kit.buffer("words");
  const Target colour = kit.target("colour", kRead);
  const auto move_colour = [&](const List& list, D3D12_RESOURCE_BARRIER_FLAGS half) {
    list.barrier(colour.resource, kRead, kTarget, kAll, half);
  };
  List& first = kit.list();
  move_colour(first, D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY);
  kit.run(first);
  List* next = &kit.list();
  for (uint32_t frame = 1; frame <= 3; ++frame) {
    Resource image;
    ok(swap_chain->GetBuffer(swap_chain->GetCurrentBackBufferIndex(), image.iid(), image.out()));
    set_name(image.get(), "image");
    List& list = *next;
    move_colour(list, D3D12_RESOURCE_BARRIER_FLAG_END_ONLY);
    list.bind(colour);
    list.paint(frame);
    list.barrier(colour.resource, kTarget, kRead);
    move_colour(list, D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY);
    const std::array<float, 4> red{1, 0, 0, 1};
    list.barrier(image, kCommon, kTarget);
    list->ClearRenderTargetView(kit.rtv(image), red.data(), 0, nullptr);
    list.barrier(image, kTarget, kCommon);
    next = &kit.list();
    next->dispatch(shaders::scenes_add, words, 10 * frame);

    ok(kit.queue->Wait(fence.get(), frame));
    kit.submit({&list});
    ok(swap_chain->Present(0, 0));
    ok(fence->Signal(frame));
    kit.finish();
  }
  require(kit.read(words, kCommon) == filled(30, 4));
  expect_gap("unmet_wait");
  expect({"output", "words", filled(10, 4)});
  expect({"target", "colour", filled(2, kTexels)});
  expect({"transfer", "image", filled(0xff0000ff, kTexels)});
  expect({"present", "image", filled(0xff0000ff, kTexels)});
  expect_passes({1});
}

}  // namespace
}  // namespace scenes
