// Render passes and bundles.
#include <bit>

#include "kit.h"

namespace scenes {
namespace {

constexpr D3D12_RENDER_PASS_BEGINNING_ACCESS kKeptFromBefore{
    D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_PRESERVE};
constexpr D3D12_RENDER_PASS_ENDING_ACCESS kKept{D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_PRESERVE};

SCENE(render_pass_over_three_lists) {
  kit.need_render_passes();
  const Target colour = kit.target("colour");
  const Resource words = kit.buffer("words");
  const D3D12_RENDER_PASS_RENDER_TARGET_DESC target{colour.view, kKeptFromBefore, kKept};
  Kit::begin();
  std::vector<List*> lists;
  for (const uint32_t part : {1U, 2U, 3U}) {
    auto flags = D3D12_RENDER_PASS_FLAG_ALLOW_UAV_WRITES;
    if (part > 1) flags |= D3D12_RENDER_PASS_FLAG_RESUMING_PASS;
    if (part < 3) flags |= D3D12_RENDER_PASS_FLAG_SUSPENDING_PASS;
    List& list = *lists.emplace_back(&kit.list());
    list->SetGraphicsRootUnorderedAccessView(kWords, words->GetGPUVirtualAddress());
    list.newer()->BeginRenderPass(1, &target, nullptr, flags);
    list.draw(kit.graphics(shaders::scenes_paint_and_count), part);
    list.newer()->EndRenderPass();
  }
  kit.submit(lists);
  kit.end();
  expect({"target", "colour", filled(3, kTexels)});
  expect({"output", "words", bytes_of({3 * kTexels, 0, 0, 0})});
  expect_passes({3});
}

SCENE(render_pass_that_resolves_and_discards) {
  kit.need_render_passes();
  constexpr uint32_t kSamples = 4;
  constexpr DXGI_FORMAT kFloat = DXGI_FORMAT_R32_FLOAT;
  auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET, kFloat);
  const Resource resolved = kit.make("resolved", desc, D3D12_RESOURCE_STATE_RESOLVE_DEST);
  desc.SampleDesc.Count = kSamples;
  const Resource colour = kit.make("colour", desc, kTarget);
  const Target resolved_depth = kit.depth_stencil("resolved depth");
  const Target depth = kit.depth_stencil("depth", kSamples);
  auto pipeline = kit.graphics_desc(shaders::scenes_paint_floats, kFloat);
  pipeline.DepthStencilState = kit.depth_desc().DepthStencilState;
  pipeline.DSVFormat = kit.depth_desc().DSVFormat;
  pipeline.SampleDesc.Count = kSamples;

  const D3D12_RENDER_PASS_ENDING_ACCESS_RESOLVE_SUBRESOURCE_PARAMETERS whole{
      .SrcRect = {0, 0, 4, 4}};
  const auto resolve = [&](const Resource& from, const Resource& to, D3D12_RESOLVE_MODE mode) {
    return D3D12_RENDER_PASS_ENDING_ACCESS{
        .Type = D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_RESOLVE,
        .Resolve = {from.get(), to.get(), 1, &whole, kFloat, mode, TRUE}};
  };
  const D3D12_RENDER_PASS_RENDER_TARGET_DESC target{
      kit.rtv(colour),
      {D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_DISCARD},
      resolve(colour, resolved, D3D12_RESOLVE_MODE_AVERAGE)};
  auto depth_ending = resolve(depth.resource, resolved_depth.resource, D3D12_RESOLVE_MODE_MIN);
  depth_ending.Resolve.Format = DXGI_FORMAT_R32_FLOAT_X8X24_TYPELESS;
  const D3D12_RENDER_PASS_DEPTH_STENCIL_DESC planes{depth.view,
                                                    kKeptFromBefore,
                                                    kKeptFromBefore,
                                                    depth_ending,
                                                    {D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_DISCARD}};

  Kit::begin();
  List& list = kit.list();
  list.barrier(resolved_depth.resource, kDepthWrite, D3D12_RESOURCE_STATE_RESOLVE_DEST);
  list.newer()->BeginRenderPass(1, &target, &planes, D3D12_RENDER_PASS_FLAG_NONE);
  const auto two = std::bit_cast<uint32_t>(2.0F);
  const auto half = std::bit_cast<uint32_t>(0.5F);
  list.draw(kit.pipeline(pipeline), two, 0.5F);
  list.newer()->EndRenderPass();
  kit.run(list);
  kit.end();
  expect({"target", "resolved", filled(two, kTexels)});
  expect({"target", "colour", filled(two, kSamples * kTexels)});
  expect({"target", "resolved depth", filled(half, kTexels)});
  expect({"target", "depth", filled(half, kSamples * kTexels)});
  expect_gap("undefined", "depth");
  expect_passes({1});
}

SCENE(render_pass_with_no_access_to_some_planes) {
  kit.need_render_passes();
  constexpr D3D12_RENDER_PASS_BEGINNING_ACCESS kUnread{
      D3D12_RENDER_PASS_BEGINNING_ACCESS_TYPE_NO_ACCESS};
  constexpr D3D12_RENDER_PASS_ENDING_ACCESS kUnwritten{
      D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_NO_ACCESS};
  const Target idle = kit.target("idle", kPixelRead);
  const Target colour = kit.target("colour");
  const Target depth = kit.depth_stencil("depth");
  auto pipeline = kit.graphics_desc(shaders::scenes_paint);
  pipeline.DepthStencilState = {TRUE, D3D12_DEPTH_WRITE_MASK_ALL, D3D12_COMPARISON_FUNC_LESS};
  pipeline.DSVFormat = kit.depth_desc().DSVFormat;
  // The first takes no slot, so the shader's only target is the second.
  const D3D12_RENDER_PASS_RENDER_TARGET_DESC targets[] = {{idle.view, kUnread, kUnwritten},
                                                          {colour.view, kKeptFromBefore, kKept}};
  const D3D12_RENDER_PASS_DEPTH_STENCIL_DESC planes{depth.view, kKeptFromBefore, kUnread, kKept,
                                                    kUnwritten};
  Kit::begin();
  List& list = kit.list();
  list.newer()->BeginRenderPass(2, targets, &planes, D3D12_RENDER_PASS_FLAG_NONE);
  list.draw(kit.pipeline(pipeline), 7, 0.25F);
  list.newer()->EndRenderPass();
  kit.run(list);
  kit.end();
  expect({"target", "colour", filled(7, kTexels)});
  expect({"target", "depth", filled(std::bit_cast<uint32_t>(0.25F), kTexels)});
  expect_passes({1});
}

// An open bundle whose pipeline is that of `add`.
struct Bundle {
  explicit Bundle(Kit& kit) {
    constexpr auto kType = D3D12_COMMAND_LIST_TYPE_BUNDLE;
    if (FAILED(kit.device->CreateCommandAllocator(kType, allocator.iid(), allocator.out()))) {
      skip("this runtime has no bundles");
    }
    ok(kit.device->CreateCommandList(0, kType, allocator.get(), kit.compute(shaders::scenes_add),
                                     list.iid(), list.out()));
  }
  ID3D12GraphicsCommandList* operator->() const { return list.get(); }

  Com<ID3D12CommandAllocator> allocator;
  Com<ID3D12GraphicsCommandList> list;
};

// Wine's runtime takes a bundle, and does not run it.
void need_bundles(Kit& kit) {
  const Resource probe = kit.buffer("probe");
  const Bundle bundle(kit);
  bundle->SetComputeRootSignature(kit.root_signature.get());
  bundle->SetComputeRoot32BitConstant(kArguments, 1, 0);
  bundle->SetComputeRootUnorderedAccessView(kWords, address(probe));
  bundle->Dispatch(1, 1, 1);
  ok(bundle->Close());
  List& list = kit.list();
  list->ExecuteBundle(bundle.list.get());
  kit.run(list);
  if (kit.read(probe, kCommon) == filled(0, 4)) skip("this runtime ignores bundles");
}

SCENE(old_bundle_that_inherits_and_leaves_state) {
  need_bundles(kit);
  const Target first = kit.target("first");
  const Target second = kit.target("second");
  const Resource words = kit.buffer("words");
  const Bundle bundle(kit);
  bundle->SetComputeRootSignature(kit.root_signature.get());
  bundle->Dispatch(1, 1, 1);
  bundle->SetGraphicsRootSignature(kit.root_signature.get());
  bundle->SetPipelineState(kit.graphics(shaders::scenes_paint));
  bundle->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  bundle->DrawInstanced(3, 1, 0, 0);
  bundle->SetGraphicsRoot32BitConstant(kArguments, 6, 0);
  ok(bundle->Close());

  const auto run_bundle = [&](const List& list, uint32_t value) {
    const Words arguments{value, 0, 0};
    list->SetComputeRoot32BitConstant(kArguments, value, 0);
    list->SetComputeRootUnorderedAccessView(kWords, words->GetGPUVirtualAddress());
    list->SetGraphicsRoot32BitConstants(kArguments, arguments.size(), arguments.data(), 0);
    list.bind(first);
    list->ExecuteBundle(bundle.list.get());
  };
  List& before = kit.list();
  run_bundle(before, 1);
  kit.run(before);
  require_same(kit.read(words, kCommon), filled(1, 4));

  Kit::begin();
  List& list = kit.list();
  run_bundle(list, 4);
  expect({"output", "words", filled(5, 4)});
  expect({"target", "first", filled(4, kTexels)});
  list.bind(second);
  list->DrawInstanced(3, 1, 0, 0);
  expect({"target", "second", filled(6, kTexels)});
  kit.run(list);
  kit.end();
  expect_passes({1, 1});
}

}  // namespace
}  // namespace scenes
