// Mapped, placed, aliased, evicted and reserved memory.
#include <array>

#include "kit.h"

namespace scenes {
namespace {

constexpr uint64_t kPage = 65536;

Com<ID3D12Heap> make_heap(const Kit& kit, D3D12_HEAP_TYPE type, uint64_t size,
                          D3D12_HEAP_FLAGS flags) {
  const D3D12_HEAP_DESC desc{size, {type}, 0, flags};
  Com<ID3D12Heap> heap;
  ok(kit.device->CreateHeap(&desc, heap.iid(), heap.out()));
  return heap;
}

// Adds the first four texels of the view's mip to `sums`.
void add_texels(Kit& kit, const Slot& view, const Resource& sums) {
  List& list = kit.list();
  list->SetComputeRootDescriptorTable(kSrvTable, view.gpu);
  list.dispatch(shaders::scenes_add_texels, sums);
  kit.run(list);
}

SCENE(overlapping_upload_buffers) {
  const auto heap =
      make_heap(kit, D3D12_HEAP_TYPE_UPLOAD, 2 * kPage, D3D12_HEAP_FLAG_ALLOW_ONLY_BUFFERS);
  const Resource written =
      kit.place("written", heap, buffer_desc(2 * kPage), D3D12_RESOURCE_STATE_GENERIC_READ);
  const Resource read =
      kit.place("read", heap, buffer_desc(16), D3D12_RESOURCE_STATE_GENERIC_READ, kPage);
  const Resource sums = kit.buffer("sums");
  void* mapped = nullptr;
  ok(written->Map(0, nullptr, &mapped));
  List& list = kit.list();
  list->SetComputeRootShaderResourceView(kSource, read->GetGPUVirtualAddress());
  list.dispatch(shaders::scenes_add_source, sums);
  Kit::begin();
  uint32_t total = 0;
  for (const uint32_t value : {1, 20, 1}) {
    std::fill_n(static_cast<uint32_t*>(mapped) + kPage / 4, 4, value);
    kit.run(list);
    expect({"output", "sums", filled(total += value, 4)});
  }
  kit.end();
}

SCENE(objects_made_from_descriptions) {
  const auto heap =
      make_heap(kit, D3D12_HEAP_TYPE_DEFAULT, kPage, D3D12_HEAP_FLAG_ALLOW_ONLY_BUFFERS);
  auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
  desc.MipLevels = 0;
  const Resource first = kit.make("first", desc, kTarget);
  Kit::begin();
  D3D12_HEAP_DESC heap_desc;
  D3D12_HEAP_PROPERTIES memory;
  D3D12_HEAP_FLAGS flags;
  heap->GetDesc(&heap_desc);
  first->GetDesc(&desc);
  ok(first->GetHeapProperties(&memory, &flags));
  for (const uint64_t value :
       std::array<uint64_t, 7>{heap_desc.Flags, heap_desc.Alignment, desc.Flags, desc.MipLevels,
                               desc.Alignment, memory.Type, flags}) {
    report("a description", value);
  }
  Com<ID3D12Heap> second_heap;
  ok(kit.device->CreateHeap(&heap_desc, second_heap.iid(), second_heap.out()));
  const Resource second = kit.make("second", desc, kTarget, memory.Type);
  List& list = kit.list();
  list.bind({second, kit.rtv(second)});
  list.paint(8);
  kit.run(list);
  kit.end();
  expect({"target", "second", filled(8, kTexels)});
  expect_passes({1});
}

SCENE(texture_written_by_the_cpu) {
  const D3D12_HEAP_PROPERTIES memory{D3D12_HEAP_TYPE_CUSTOM, D3D12_CPU_PAGE_PROPERTY_WRITE_BACK,
                                     D3D12_MEMORY_POOL_L0};
  const auto desc = texture_desc({});
  Resource texture;
  ok(kit.device->CreateCommittedResource(&memory, {}, &desc, kCommon, nullptr, texture.iid(),
                                         texture.out()));
  const Resource sums = kit.buffer("sums");
  const Slot view = kit.views.next();
  kit.device->CreateShaderResourceView(texture.get(), nullptr, view.cpu);
  const auto fill = [&](uint32_t value) {
    if (FAILED(texture->WriteToSubresource(0, nullptr, Words(kTexels, value).data(), 16, 64))) {
      skip("this runtime cannot write this texture from the CPU");
    }
  };
  texture->Map(0, nullptr, nullptr);
  fill(3);
  Kit::begin();
  add_texels(kit, view, sums);
  fill(40);
  add_texels(kit, view, sums);
  kit.end();
  for (const uint32_t sum : {3, 43}) expect({"output", "sums", filled(sum, 4)});
}

SCENE(aliased_targets) {
  const auto desc = texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET);
  D3D12_RESOURCE_ALLOCATION_INFO size;
  kit.device->GetResourceAllocationInfo(&size, 0, 1, &desc);
  const auto heap = make_heap(kit, D3D12_HEAP_TYPE_DEFAULT, 2 * size.SizeInBytes,
                              D3D12_HEAP_FLAG_ALLOW_ONLY_RT_DS_TEXTURES);
  const auto placed = [&](const char* name, uint64_t offset) {
    const Resource made = kit.place(name, heap, desc, kTarget, offset);
    return Target{made, kit.rtv(made)};
  };
  const Target a = placed("a", 0);
  const Target b = placed("b", 0);
  const Target neighbour = placed("neighbour", size.SizeInBytes);
  const auto activate = [](const List& list, const Target& target) {
    const D3D12_RESOURCE_BARRIER barrier{.Type = D3D12_RESOURCE_BARRIER_TYPE_ALIASING,
                                         .Aliasing = {nullptr, target.resource.get()}};
    list->ResourceBarrier(1, &barrier);
    list->DiscardResource(target.resource.get(), nullptr);
    list.bind(target);
  };
  List& before = kit.list();
  activate(before, neighbour);
  before.paint(9);
  activate(before, a);
  before.paint(1);
  kit.run(before);

  Kit::begin();
  List& list = kit.list();
  const D3D12_RECT top_row{0, 0, 4, 1};
  list->RSSetScissorRects(1, &top_row);
  for (const auto& [target, name, earlier] :
       {std::tuple(a, "a", 1), std::tuple(neighbour, "neighbour", 9)}) {
    list.bind(target);
    list.paint(2);
    Words texels(4, 2);
    texels.resize(kTexels, earlier);
    expect({"target", name, bytes_of(texels)});
  }
  // All but the top row is undefined, and a replay must still agree with it.
  activate(list, b);
  list.paint(3);
  kit.run(list);
  kit.end();
  expect({"target", "b", kit.read(b.resource, kTarget)});
  expect_passes({1, 1, 1});
}

SCENE(evicted_memory) {
  const Resource words = kit.buffer("words");
  const auto heap =
      make_heap(kit, D3D12_HEAP_TYPE_DEFAULT, kPage, D3D12_HEAP_FLAG_ALLOW_ONLY_BUFFERS);
  const Resource in_heap = kit.place(
      "evicted", heap, buffer_desc(16, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS), kCommon);
  List& fill = kit.list();
  fill->CopyResource(in_heap.get(), words.get());
  kit.run(fill);
  kit.words_uav(kit.views.at(0), words);
  kit.words_uav(kit.views.at(1), in_heap);
  const std::array<ID3D12Pageable*, 2> both{words.get(), heap.get()};
  ok(kit.device->MakeResident(1, both.data()));
  ok(kit.device->Evict(2, both.data()));
  Kit::begin();
  // The table reaches the evicted buffer, which no copy may touch.
  List& list = kit.list();
  list->SetComputeRootDescriptorTable(kAnyTable, kit.views.at(0).gpu);
  list.dispatch(shaders::scenes_add_to_any, {}, 2, 0);
  kit.run(list);
  expect({.kind = "output", .resource = "words", .bytes = filled(2, 4), .inferred = true});
  ok(kit.device->MakeResident(1, &both[1]));
  kit.run(list);
  kit.end();
  expect({.kind = "output", .resource = "words", .bytes = filled(4, 4), .inferred = true});
  expect({.kind = "output", .resource = "evicted", .bytes = filled(0, 4), .inferred = true});
}

SCENE(castable_formats) {
  const auto device = fp::query<ID3D12Device10>(kit.device.get());
  D3D12_FEATURE_DATA_D3D12_OPTIONS12 options{};
  kit.device->CheckFeatureSupport(D3D12_FEATURE_D3D12_OPTIONS12, &options, sizeof options);
  if (!device || !options.RelaxedFormatCastingSupported)
    skip("this runtime has no castable formats");
  const D3D12_HEAP_PROPERTIES memory{D3D12_HEAP_TYPE_DEFAULT};
  const D3D12_RESOURCE_DESC1 desc{
      D3D12_RESOURCE_DIMENSION_TEXTURE2D,     0, 4, 4, 1, 1, DXGI_FORMAT_R8G8B8A8_UNORM, {1, 0}, {},
      D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET};
  const DXGI_FORMAT cast = DXGI_FORMAT_R32_UINT;
  Resource texture;
  ok(device->CreateCommittedResource3(&memory, {}, &desc, D3D12_BARRIER_LAYOUT_COMMON, nullptr,
                                      nullptr, 1, &cast, texture.iid(), texture.out()));
  set_name(texture.get(), "cast");
  const D3D12_RENDER_TARGET_VIEW_DESC view{cast, D3D12_RTV_DIMENSION_TEXTURE2D};
  Kit::begin();
  List& list = kit.list();
  list.barrier(texture, kCommon, kTarget);
  list.bind({texture, kit.rtv(texture, &view)});
  list.paint(0x01020304);
  kit.run(list);
  kit.end();
  expect({"target", "cast", filled(0x01020304, kTexels)});
  expect_passes({1});
}

SCENE(tightly_aligned_buffers) {
  // These are newer than the headers.
  const auto feature = static_cast<D3D12_FEATURE>(54);
  const auto tight = static_cast<D3D12_RESOURCE_FLAGS>(0x400);
  UINT tier = 0;
  if (FAILED(kit.device->CheckFeatureSupport(feature, &tier, sizeof tier)) || tier == 0) {
    skip("this runtime has no tight alignment");
  }
  const auto heap =
      make_heap(kit, D3D12_HEAP_TYPE_UPLOAD, kPage, D3D12_HEAP_FLAG_ALLOW_ONLY_BUFFERS);
  const Resource sums = kit.buffer("sums");
  const Resource whole =
      kit.place("whole", heap, buffer_desc(kPage), D3D12_RESOURCE_STATE_GENERIC_READ);
  const Resource part =
      kit.place("part", heap, buffer_desc(16, tight), D3D12_RESOURCE_STATE_GENERIC_READ, 4096);
  Kit::begin();
  uint32_t total = 0;
  for (const uint64_t address :
       {part->GetGPUVirtualAddress(), whole->GetGPUVirtualAddress() + 4096}) {
    write(part, Words(4, total + 1));
    List& list = kit.list();
    list->SetComputeRootShaderResourceView(kSource, address);
    list.dispatch(shaders::scenes_add_source, sums);
    kit.run(list);
    expect({"output", "sums", filled(total += total + 1, 4)});
  }
  kit.end();
}

SCENE(tiles_of_a_huge_texture) {
  D3D12_FEATURE_DATA_D3D12_OPTIONS options{};
  kit.device->CheckFeatureSupport(D3D12_FEATURE_D3D12_OPTIONS, &options, sizeof options);
  if (options.TiledResourcesTier == D3D12_TILED_RESOURCES_TIER_NOT_SUPPORTED)
    skip("this runtime has no tiled resources");
  auto desc = texture_desc({});
  desc.Width = desc.Height = 8192;
  desc.Layout = D3D12_TEXTURE_LAYOUT_64KB_UNDEFINED_SWIZZLE;
  Resource texture;
  ok(kit.device->CreateReservedResource(&desc, kCopyTo, nullptr, texture.iid(), texture.out()));
  const auto heap = make_heap(kit, D3D12_HEAP_TYPE_DEFAULT, 3 * kPage,
                              D3D12_HEAP_FLAG_ALLOW_ONLY_NON_RT_DS_TEXTURES);
  const auto map = [&](const D3D12_TILED_RESOURCE_COORDINATE& tile, UINT heap_tile) {
    const D3D12_TILE_REGION_SIZE one{1};
    const UINT count = 1;
    kit.queue->UpdateTileMappings(texture.get(), 1, &tile, &one, heap.get(), 1, nullptr, &heap_tile,
                                  &count, {});
  };
  List& fill = kit.list();
  std::vector<Resource> sources;
  for (UINT i = 0; i < 3; ++i) {
    const D3D12_TILED_RESOURCE_COORDINATE tile{7 * i, 30 * i};
    const D3D12_TILE_REGION_SIZE one{1};
    map(tile, i);
    sources.push_back(kit.upload(Words(kPage / 4, 1 + 10 * i)));
    fill->CopyTiles(texture.get(), &tile, &one, sources.back().get(), 0,
                    D3D12_TILE_COPY_FLAG_LINEAR_BUFFER_TO_SWIZZLED_TILED_RESOURCE);
  }
  fill.barrier(texture, kCopyTo, kRead);
  kit.run(fill);
  const Resource sums = kit.buffer("sums");
  const Slot view = kit.views.next();
  kit.device->CreateShaderResourceView(texture.get(), nullptr, view.cpu);
  Kit::begin();
  add_texels(kit, view, sums);
  map({}, 2);
  add_texels(kit, view, sums);
  kit.end();
  for (const uint32_t sum : {1, 22}) expect({"output", "sums", filled(sum, 4)});
}

}  // namespace
}  // namespace scenes
