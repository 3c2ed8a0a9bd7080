// Textures and buffers under enhanced barriers.
#include "kit.h"

namespace scenes {
namespace {

using Layout = D3D12_BARRIER_LAYOUT;

void need_enhanced_barriers(const Kit& kit) {
  const auto options =
      kit.features<D3D12_FEATURE_DATA_D3D12_OPTIONS12>(D3D12_FEATURE_D3D12_OPTIONS12);
  if (!options.EnhancedBarriersSupported) skip("this runtime has no enhanced barriers");
}

void issue(const List& list, const D3D12_BARRIER_GROUP& group) {
  list.newer<ID3D12GraphicsCommandList7>()->Barrier(1, &group);
}

void issue(const List& list, const D3D12_TEXTURE_BARRIER& barrier) {
  issue(list, {.Type = D3D12_BARRIER_TYPE_TEXTURE, .NumBarriers = 1, .pTextureBarriers = &barrier});
}

D3D12_TEXTURE_BARRIER change(const Resource& texture, Layout from, Layout to) {
  return {.SyncBefore = D3D12_BARRIER_SYNC_ALL,
          .SyncAfter = D3D12_BARRIER_SYNC_ALL,
          .LayoutBefore = from,
          .LayoutAfter = to,
          .pResource = texture.get(),
          .Subresources = {kAll}};
}

// It is left in the layout of a target.
Target painted(Kit& kit, const std::string& name, uint32_t value) {
  Target target = kit.target(name, kCommon);
  List& list = kit.list();
  issue(list,
        change(target.resource, D3D12_BARRIER_LAYOUT_COMMON, D3D12_BARRIER_LAYOUT_RENDER_TARGET));
  list.bind(target);
  list.paint(value);
  kit.run(list);
  return target;
}

void add_texture(const List& list, const Resource& texture, const Resource& words) {
  const Slot table = list.kit->views.at(list.kit->views.used);
  for (int slot = 0; slot < 3; ++slot) {
    list.kit->device->CreateShaderResourceView(texture.get(), nullptr, list.kit->views.next().cpu);
  }
  list->SetComputeRootDescriptorTable(kSrvTable, table.gpu);
  list.dispatch(shaders::scenes_add_texels, words);
}

SCENE(layouts_beside_legacy_states) {
  need_enhanced_barriers(kit);
  constexpr Layout kDrawn = D3D12_BARRIER_LAYOUT_RENDER_TARGET;
  const Resource words = kit.buffer("words");
  const Target of_the_queue = painted(kit, "of the queue", 1);
  const Target legacy = painted(kit, "legacy", 20);
  const Target split = painted(kit, "split", 300);
  const Target discarded = painted(kit, "discarded", 4000);

  List& before = kit.list();
  issue(before,
        change(of_the_queue.resource, kDrawn, D3D12_BARRIER_LAYOUT_DIRECT_QUEUE_SHADER_RESOURCE));
  issue(before, change(legacy.resource, kDrawn, D3D12_BARRIER_LAYOUT_COMMON));
  before.barrier(legacy.resource, kCommon, kRead);
  auto half = change(split.resource, kDrawn, D3D12_BARRIER_LAYOUT_SHADER_RESOURCE);
  half.AccessBefore = D3D12_BARRIER_ACCESS_RENDER_TARGET;
  half.AccessAfter = D3D12_BARRIER_ACCESS_SHADER_RESOURCE;
  half.SyncAfter = D3D12_BARRIER_SYNC_SPLIT;
  issue(before, half);
  kit.run(before);

  Kit::begin();
  List& list = kit.list();
  add_texture(list, of_the_queue.resource, words);
  expect({"output", "words", filled(1, 4)});
  add_texture(list, legacy.resource, words);
  expect({"output", "words", filled(21, 4)});
  std::swap(half.SyncBefore, half.SyncAfter);
  issue(list, half);
  add_texture(list, split.resource, words);
  expect({"output", "words", filled(321, 4)});

  auto discard = change(discarded.resource, D3D12_BARRIER_LAYOUT_UNDEFINED, kDrawn);
  discard.AccessBefore = D3D12_BARRIER_ACCESS_NO_ACCESS;
  discard.Flags = D3D12_TEXTURE_BARRIER_FLAG_DISCARD;
  issue(list, discard);
  list.bind(discarded);
  list.paint(5000);
  expect({"target", "discarded", filled(5000, kTexels)});
  issue(list, change(discarded.resource, kDrawn, D3D12_BARRIER_LAYOUT_SHADER_RESOURCE));
  add_texture(list, discarded.resource, words);
  expect({"output", "words", filled(5321, 4)});
  kit.run(list);
  kit.end();
  expect_passes({1});
}

SCENE(layouts_of_single_slices) {
  need_enhanced_barriers(kit);
  auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
  desc.DepthOrArraySize = 2;
  const Resource slices = kit.make("slices", desc, kCommon);
  const auto move = [&](const List& list, uint32_t slice, Layout from, Layout to) {
    auto barrier = change(slices, from, to);
    barrier.Subresources = {0, 1, slice, 1, 0, 1};
    issue(list, barrier);
  };
  Kit::begin();
  List& list = kit.list();
  for (const uint32_t slice : {1U, 0U}) {
    D3D12_RENDER_TARGET_VIEW_DESC view{desc.Format, D3D12_RTV_DIMENSION_TEXTURE2DARRAY};
    view.Texture2DArray = {0, slice, 1};
    move(list, slice, D3D12_BARRIER_LAYOUT_COMMON, D3D12_BARRIER_LAYOUT_RENDER_TARGET);
    list.bind({slices, kit.rtv(slices, &view)});
    list.paint(7 + slice);
    expect({"target", "slices", filled(7 + slice, kTexels), slice});
    move(list, slice, D3D12_BARRIER_LAYOUT_RENDER_TARGET, D3D12_BARRIER_LAYOUT_COPY_SOURCE);
  }
  kit.run(list);
  kit.end();
  expect_passes({1, 1});
}

SCENE(layouts_of_mips_and_planes) {
  need_enhanced_barriers(kit);
  auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
  desc.MipLevels = 3;
  const Resource mips = kit.make("mips", desc, kCommon);
  const Target planes = kit.depth_stencil("planes");
  const auto move = [](const List& list, const Resource& texture,
                       const D3D12_BARRIER_SUBRESOURCE_RANGE& range, Layout to) {
    auto barrier = change(texture, D3D12_BARRIER_LAYOUT_COMMON, to);
    barrier.Subresources = range;
    issue(list, barrier);
  };
  List& before = kit.list();
  before.barrier(planes.resource, kDepthWrite, kCommon);
  move(before, mips, {1, 2, 0, 1, 0, 1}, D3D12_BARRIER_LAYOUT_RENDER_TARGET);
  move(before, planes.resource, {0, 1, 0, 1, 0, 1}, D3D12_BARRIER_LAYOUT_DEPTH_STENCIL_READ);
  move(before, planes.resource, {0, 1, 0, 1, 1, 1}, D3D12_BARRIER_LAYOUT_DEPTH_STENCIL_WRITE);
  kit.run(before);

  Kit::begin();
  List& list = kit.list();
  for (const uint32_t mip : {1U, 2U}) {
    D3D12_RENDER_TARGET_VIEW_DESC view{desc.Format, D3D12_RTV_DIMENSION_TEXTURE2D};
    view.Texture2D = {mip};
    list.bind({mips, kit.rtv(mips, &view)});
    list.paint(10 * mip);
    expect({"target", "mips", filled(10 * mip, kTexels >> 2 * mip), mip});
  }
  auto stencil_only = kit.depth_desc();
  stencil_only.DepthStencilState.DepthWriteMask = D3D12_DEPTH_WRITE_MASK_ZERO;
  const auto view = kit.dsv(planes.resource, D3D12_DSV_FLAG_READ_ONLY_DEPTH);
  list->OMSetRenderTargets(0, nullptr, FALSE, &view);
  list->OMSetStencilRef(9);
  list.draw(kit.pipeline(stencil_only), 0);
  expect({"target", "planes", Bytes(kTexels, 9), 1});
  kit.run(list);
  kit.end();
  expect_passes({1, 1, 1});
}

SCENE(buffers_have_no_layout) {
  need_enhanced_barriers(kit);
  const Resource first = kit.buffer("first", {1, 1, 1, 1});
  const Resource second = kit.buffer("second", {20, 20, 20, 20});
  const auto add = [&](const List& list, const Resource& to, const Resource& from) {
    list->SetPipelineState(kit.compute(shaders::scenes_add_source));
    list->SetComputeRootUnorderedAccessView(kWords, to->GetGPUVirtualAddress());
    list->SetComputeRootShaderResourceView(kSource, from->GetGPUVirtualAddress());
    list->Dispatch(1, 1, 1);
  };
  constexpr auto kCompute = D3D12_BARRIER_SYNC_COMPUTE_SHADING;
  constexpr auto kWrite = D3D12_BARRIER_ACCESS_UNORDERED_ACCESS;
  constexpr auto kLoad = D3D12_BARRIER_ACCESS_SHADER_RESOURCE;

  Kit::begin();
  List& list = kit.list();
  add(list, first, second);
  expect({"output", "first", filled(21, 4)});
  const D3D12_BUFFER_BARRIER each[] = {
      {kCompute, kCompute, kWrite, kLoad, first.get(), 0, UINT64_MAX},
      {kCompute, kCompute, kLoad, kWrite, second.get(), 0, UINT64_MAX}};
  issue(list, {.Type = D3D12_BARRIER_TYPE_BUFFER, .NumBarriers = 2, .pBufferBarriers = each});
  add(list, second, first);
  expect({"output", "second", filled(41, 4)});
  const D3D12_GLOBAL_BARRIER both{kCompute, kCompute, kWrite | kLoad, kWrite | kLoad};
  issue(list, {.Type = D3D12_BARRIER_TYPE_GLOBAL, .NumBarriers = 1, .pGlobalBarriers = &both});
  add(list, first, second);
  expect({"output", "first", filled(62, 4)});
  kit.run(list);
  kit.end();
}

SCENE(layout_of_a_compute_queue) {
  need_enhanced_barriers(kit);
  const Resource image =
      kit.texture("image", texture_desc(D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS), kCommon);
  const Slot table = kit.views.next();
  kit.device->CreateUnorderedAccessView(image.get(), nullptr, nullptr, table.cpu);
  const auto queue = kit.make_queue(D3D12_COMMAND_LIST_TYPE_COMPUTE);
  const auto add = [&](List& list, uint32_t value) {
    list->SetComputeRootDescriptorTable(kUavTable, table.gpu);
    list.dispatch(shaders::scenes_add_to_image, {}, value);
    kit.run(list, queue.get());
  };
  List& before = kit.list(D3D12_COMMAND_LIST_TYPE_COMPUTE);
  issue(before, change(image, D3D12_BARRIER_LAYOUT_COMMON,
                       D3D12_BARRIER_LAYOUT_COMPUTE_QUEUE_UNORDERED_ACCESS));
  add(before, 1);
  Kit::begin();
  add(kit.list(D3D12_COMMAND_LIST_TYPE_COMPUTE), 20);
  expect({"output", "image", filled(21, kTexels)});
  kit.end();
}

}  // namespace
}  // namespace scenes
