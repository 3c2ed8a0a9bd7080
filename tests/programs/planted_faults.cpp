// Frames with one fault of each kind, beside work that looks like it and is right. A resource's
// name says which it is. tests/system/test_check.py runs these, with no state checker.
#include <bit>
#include <limits>

#include "kit.h"

namespace scenes {
namespace {

constexpr auto kBegin = D3D12_RESOURCE_BARRIER_FLAG_BEGIN_ONLY;
constexpr auto kEnd = D3D12_RESOURCE_BARRIER_FLAG_END_ONLY;

void mark(const List& list, const std::string& name) {
  list->EndEvent();
  list->BeginEvent(1, name.c_str(), name.size() + 1);
}

Slot srv(Kit& kit, const Resource& texture) {
  const Slot slot = kit.views.next();
  kit.device->CreateShaderResourceView(texture.get(), nullptr, slot.cpu);
  return slot;
}

// With no barrier after it.
void dispatch_alone(const List& list, Shader shader, const Resource& words) {
  list->SetPipelineState(list.kit->compute(shader));
  list->SetComputeRoot32BitConstant(kArguments, 1, 0);
  list->SetComputeRootUnorderedAccessView(kWords, words->GetGPUVirtualAddress());
  list->Dispatch(1, 1, 1);
}

// The scissor is empty, so no pixel shader runs and the device survives.
void plant_descriptors(Kit& kit) {
  const Target target = kit.target("target");
  const Resource texture = kit.texture("texture", texture_desc({}), kPixelRead);
  const Resource image =
      kit.texture("image", texture_desc(D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS), kUav);
  Resource dead = kit.texture("dead", texture_desc({}), kPixelRead);
  const Slot right = srv(kit, texture);
  const Slot stale = srv(kit, dead);
  const Slot unwritten = kit.views.next();
  const Slot uav = kit.views.next();
  kit.device->CreateUnorderedAccessView(image.get(), nullptr, nullptr, uav.cpu);
  const Heap unbound(kit.device.get(), D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, true);
  kit.device->CreateShaderResourceView(texture.get(), nullptr, unbound.at(0).cpu);
  dead = Resource();

  List& list = kit.list();
  const D3D12_RECT nothing{};
  list->RSSetScissorRects(1, &nothing);
  list.bind(target);
  for (const auto& [name, slot] :
       {std::pair("right", right), std::pair("stale", stale), std::pair("unwritten", unwritten),
        std::pair("unwritten", unwritten), std::pair("uav", uav),
        std::pair("unbound", unbound.at(0))}) {
    mark(list, name);
    list->SetGraphicsRootDescriptorTable(kSrvTable, slot.gpu);
    list.draw(kit.graphics(shaders::scenes_paint_from_texture), 1);
  }
  list->EndEvent();
  kit.run(list);
}

void plant_uav_hazards(Kit& kit) {
  const Resource written = kit.buffer("written then read");
  const Resource twice = kit.buffer("written twice");
  const Resource apart = kit.buffer("right: written in halves", Words(8));
  const Resource read = kit.buffer("right: only read");
  const Resource later = kit.buffer("right: written in two submissions");
  kit.words_uav(kit.views.at(101), apart, 0);
  kit.words_uav(kit.views.at(103), apart, 4);
  const auto into_half = [&](const List& list, uint32_t half, const Resource& source) {
    list->SetComputeRootDescriptorTable(kUavTable, kit.views.at(100 + 2 * half).gpu);
    dispatch_alone(list, shaders::scenes_add_to_table, source);
  };
  List& list = kit.list();
  into_half(list, 0, read);
  into_half(list, 1, read);
  list.uav_barrier();
  dispatch_alone(list, shaders::scenes_add, written);
  into_half(list, 0, written);
  dispatch_alone(list, shaders::scenes_add, twice);
  List& second = kit.list();
  dispatch_alone(second, shaders::scenes_add, twice);
  dispatch_alone(second, shaders::scenes_add, later);
  kit.submit({&list, &second});
  List& third = kit.list();
  dispatch_alone(third, shaders::scenes_add, later);
  kit.run(third);
}

void plant_states(Kit& kit) {
  const Target target = kit.target("target");
  const Target before = kit.target("wrong before");
  const Target unread = kit.target("read as a target");
  const Target split = kit.target("drawn in a split barrier");
  const Target whole = kit.target("right: split barrier");
  const Resource promoted = kit.texture("right: promoted", texture_desc({}), kCommon);
  const Resource decayed = kit.buffer("decayed");
  const Resource copied = kit.buffer("copied then written");
  List& list = kit.list();
  list.barrier(before.resource, kTarget, kCopyFrom);
  list.barrier(before.resource, kCopyTo, kTarget);
  list.barrier(whole.resource, kTarget, kPixelRead, kAll, kBegin);
  list.barrier(split.resource, kTarget, kPixelRead, kAll, kBegin);
  list.bind(split);
  list.paint(1);
  list.barrier(whole.resource, kTarget, kPixelRead, kAll, kEnd);
  list.barrier(split.resource, kTarget, kPixelRead, kAll, kEnd);
  list.bind(target);
  for (const Resource& texture : {unread.resource, whole.resource, promoted}) {
    list->SetGraphicsRootDescriptorTable(kSrvTable, srv(kit, texture).gpu);
    list.draw(kit.graphics(shaders::scenes_paint_from_texture), 1);
  }
  list.barrier(decayed, kCommon, kCopyFrom);
  list->CopyResource(copied.get(), decayed.get());
  list.dispatch(shaders::scenes_add, copied);
  kit.run(list);
  List& next = kit.list();
  next.barrier(promoted, kCommon, kCopyTo);
  next.dispatch(shaders::scenes_add, decayed);
  next.barrier(decayed, kCopyFrom, kCopyTo);
  kit.run(next);
}

void plant_aliasing(Kit& kit) {
  const D3D12_HEAP_DESC memory{
      1 << 20, {D3D12_HEAP_TYPE_DEFAULT}, 0, D3D12_HEAP_FLAG_ALLOW_ONLY_RT_DS_TEXTURES};
  Com<ID3D12Heap> heap;
  ok(kit.device->CreateHeap(&memory, heap.iid(), heap.out()));
  std::vector<Resource> placed;
  List& list = kit.list();
  for (const std::string name : {"right: first", "right: second", "never activated"}) {
    const Resource& made = placed.emplace_back(
        kit.place(name, heap, texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET), kTarget));
    const D3D12_RESOURCE_BARRIER barrier{.Type = D3D12_RESOURCE_BARRIER_TYPE_ALIASING,
                                         .Aliasing = {nullptr, made.get()}};
    if (name.starts_with("right")) list->ResourceBarrier(1, &barrier);
    const float black[4]{};
    list->ClearRenderTargetView(kit.rtv(made), black, 0, nullptr);
  }
  kit.run(list);
}

void plant_queues(Kit& kit) {
  const auto compute = kit.make_queue(D3D12_COMMAND_LIST_TYPE_COMPUTE);
  const auto third = kit.make_queue(D3D12_COMMAND_LIST_TYPE_COMPUTE);
  const auto first_fence = kit.make_fence();
  const auto second_fence = kit.make_fence();
  for (const std::string name : {"no fence", "waited for by the CPU", "right: two fences"}) {
    const Resource image =
        kit.texture(name, texture_desc(D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS), kUav);
    const Slot slot = kit.views.next();
    kit.device->CreateUnorderedAccessView(image.get(), nullptr, nullptr, slot.cpu);
    const auto add_on = [&](ID3D12CommandQueue* queue, D3D12_COMMAND_LIST_TYPE type) {
      List& list = kit.list(type);
      list->SetComputeRootDescriptorTable(kUavTable, slot.gpu);
      list.dispatch(shaders::scenes_add_to_image, {}, 1);
      kit.submit({&list}, queue);
    };
    add_on(kit.queue.get(), D3D12_COMMAND_LIST_TYPE_DIRECT);
    if (name.starts_with("waited")) kit.finish();
    if (name.starts_with("right")) {
      ok(kit.queue->Signal(first_fence.get(), 5));
      ok(third->Wait(first_fence.get(), 4));
      ok(third->Signal(second_fence.get(), 1));
      ok(compute->Wait(second_fence.get(), 1));
    }
    add_on(compute.get(), D3D12_COMMAND_LIST_TYPE_COMPUTE);
    kit.finish();
    kit.finish(compute.get());
  }
}

void plant_values(Kit& kit) {
  using Limits = std::numeric_limits<float>;
  for (const auto& [name, format, value] :
       {std::tuple("half NaN", DXGI_FORMAT_R16G16_FLOAT, Limits::quiet_NaN()),
        std::tuple("packed NaN", DXGI_FORMAT_R11G11B10_FLOAT, Limits::quiet_NaN()),
        std::tuple("infinite", DXGI_FORMAT_R32_FLOAT, Limits::infinity()),
        std::tuple("right: the largest float", DXGI_FORMAT_R32_FLOAT, Limits::max()),
        std::tuple("right: integers", DXGI_FORMAT_R32_UINT, Limits::quiet_NaN())}) {
    const Resource image =
        kit.texture(name, texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET, format), kTarget);
    const Target target{image, kit.rtv(image)};
    auto* pipeline = format == DXGI_FORMAT_R32_UINT
                         ? kit.graphics(shaders::scenes_paint)
                         : kit.pipeline(kit.graphics_desc(shaders::scenes_paint_floats, format));
    for (const float painted : {1.0F, value, value}) {
      List& list = kit.list();
      const D3D12_RECT two_texels{1, 2, 3, 3};
      list->RSSetScissorRects(1, &two_texels);
      list.bind(target);
      list.draw(pipeline, std::bit_cast<uint32_t>(painted));
      kit.run(list);
    }
  }
}

// The shader uses only the first slot of its array.
void plant_unbounded_array(Kit& kit) {
  const Resource live = kit.buffer("right: in an unbounded array");
  kit.words_uav(kit.views.at(200), live);
  kit.words_uav(kit.views.at(202), kit.buffer("dead in an unbounded array"));
  List& list = kit.list();
  list->SetComputeRootDescriptorTable(kAnyTable, kit.views.at(200).gpu);
  list.dispatch(shaders::scenes_add_to_any, {}, 1);
  kit.run(list);
}

SCENE(planted_faults) {
  Kit::begin();
  for (const auto plant : {plant_descriptors, plant_uav_hazards, plant_states, plant_aliasing,
                           plant_queues, plant_values, plant_unbounded_array}) {
    plant(kit);
  }
  kit.end();
}

SCENE(skip_after_work) {
  Kit::begin();
  kit.finish();
  skip("the result was wrong");
}

}  // namespace
}  // namespace scenes
