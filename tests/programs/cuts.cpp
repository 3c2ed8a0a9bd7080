// Frames in which only some of the work feeds the rest, for test_cut.py.
#include <array>
#include <bit>

#include "kit.h"

namespace scenes {
namespace {

// Each row of a target has one value.
Bytes rows(const Words& values) {
  Words words;
  for (const uint32_t value : values) words.insert(words.end(), 4, value);
  return bytes_of(words);
}

void only_row(const List& list, LONG row) {
  const D3D12_RECT scissor{0, row, 4, row + 1};
  list->RSSetScissorRects(1, &scissor);
}

SCENE(work_that_feeds_other_work) {
  const Resource unrelated = kit.buffer("unrelated");
  const Resource seed = kit.buffer("seed");
  const Resource sums = kit.buffer("sums");
  const Resource tens = kit.upload({10, 10, 10, 10});
  const Target source = kit.target("source");
  const Target picture = kit.target("picture");
  const Slot table = kit.views.next();
  kit.device->CreateShaderResourceView(source.resource.get(), nullptr, table.cpu);
  const auto compute = kit.make_queue(D3D12_COMMAND_LIST_TYPE_COMPUTE);
  Kit::begin();

  List& first = kit.list(D3D12_COMMAND_LIST_TYPE_COMPUTE);
  first.dispatch(shaders::scenes_add, seed, 9);  // The copy overwrites this.
  expect({"output", "seed", filled(9, 4)});
  first.barrier(seed, kUav, kCopyTo);
  first->CopyBufferRegion(seed.get(), 0, tens.get(), 0, 16);
  expect({"transfer", "seed", filled(10, 4)});
  first.barrier(seed, kCopyTo, kUav);
  first.dispatch(shaders::scenes_add, seed, 1);
  expect({"output", "seed", filled(11, 4)});
  kit.run(first, compute.get());

  List& list = kit.list();
  list.dispatch(shaders::scenes_add, unrelated, 3);
  expect({"output", "unrelated", filled(3, 4)});
  list.barrier(seed, kCommon, kRead);
  list->SetComputeRootShaderResourceView(kSource, seed->GetGPUVirtualAddress());
  list.dispatch(shaders::scenes_add_source, sums);
  expect({"output", "sums", filled(11, 4)});

  list.bind(source);
  list.paint(20);
  expect({"target", "source", filled(20, kTexels)});
  list.barrier(source.resource, kTarget, kPixelRead);
  const std::array<float, 4> seven{7, 7, 7, 7};
  list->ClearRenderTargetView(picture.view, seven.data(), 0, nullptr);
  expect({"transfer", "picture", filled(7, kTexels)});
  list.bind(picture);
  list->SetGraphicsRootDescriptorTable(kSrvTable, table.gpu);
  only_row(list, 0);
  list.draw(kit.graphics(shaders::scenes_paint_from_texture), 1);
  list.dispatch(shaders::scenes_add, unrelated, 3);
  expect({"output", "unrelated", filled(6, 4)});
  only_row(list, 1);
  list.paint(2);
  only_row(list, 2);
  list.paint(3);
  expect({"target", "picture", rows({21, 2, 3, 7})});
  kit.run(list);
  kit.end();
  expect_passes({1, 3});
}

// The target holds floats: in a render pass, vkd3d-proton of May 2026 clears an integer target to
// the bits of the float, where ClearRenderTargetView gives its value.
SCENE(render_pass_that_clears) {
  kit.need_render_passes();
  constexpr DXGI_FORMAT kFloat = DXGI_FORMAT_R32_FLOAT;
  const auto bits = [](float value) { return std::bit_cast<uint32_t>(value); };
  const Resource picture = kit.texture(
      "picture", texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET, kFloat), kTarget);
  auto* const pipeline = kit.pipeline(kit.graphics_desc(shaders::scenes_paint_floats, kFloat));
  D3D12_RENDER_PASS_RENDER_TARGET_DESC target{kit.rtv(picture),
                                              {D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_CLEAR},
                                              {D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE}};
  target.BeginningAccess.Clear.ClearValue = {kFloat, {{7, 7, 7, 7}}};
  Kit::begin();
  List& list = kit.list();
  list.newer()->BeginRenderPass(1, &target, nullptr, D3D12_RENDER_PASS_FLAG_NONE);
  for (const LONG row : {0, 1, 2}) {
    only_row(list, row);
    list.draw(pipeline, bits(static_cast<float>(row + 1)));
  }
  list.newer()->EndRenderPass();
  kit.run(list);
  kit.end();
  const Bytes drawn = rows({bits(1), bits(2), bits(3), bits(7)});
  expect({"target", "picture", drawn});
  expect_passes({3});
  require_same(kit.read(picture, kTarget), drawn);
}

}  // namespace
}  // namespace scenes
