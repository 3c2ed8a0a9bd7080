// Asks the runtime about each new object, and registers it.
#include "capture/guard.h"
#include "d3d12/interpret/resource_states.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/record/backlog.h"
#include "d3d12/record/descriptor_shadow.h"
#include "d3d12/record/registry.h"
#include "d3d12/record/state_objects.h"

namespace fp::record {
namespace {

// `describe` fills in the detail.
template <class Detail>
ObjectPtr add(const ObjectPtr& device, IUnknown* real, auto describe) noexcept {
  return guarded([&] {
    auto object = std::make_shared<Object>();
    object->real = real;
    object->device = device;
    auto& detail = object->detail.emplace<Detail>();
    describe(detail);
    registry().add(object);
    if constexpr (std::is_same_v<Detail, DescriptorHeap>) start_shadow(*device, detail);
    return object;
  });
}

uint64_t bytes_in_heap(ID3D12Device* device, const ResourceInfo& info) {
  D3D12_RESOURCE_ALLOCATION_INFO allocation{info.desc.Width};
  if (!is_buffer(info.desc)) device->GetResourceAllocationInfo(&allocation, 0, 1, &info.desc);
  // The older call rejects some newer descriptions.
  if (allocation.SizeInBytes == UINT64_MAX) allocation.SizeInBytes = 1;
  return allocation.SizeInBytes;
}

}  // namespace

ObjectId id_of(const Object& object) noexcept { return object.id; }

ShaderPtr keep_shader(ByteView bytecode) {
  struct Kept {
    std::mutex mutex;
    std::map<Hash, std::weak_ptr<const Shader>> shaders;
  };
  static auto* const kept = new Kept;
  const Hash hash = hash_bytes(bytecode);
  const std::lock_guard lock(kept->mutex);
  ShaderPtr shader = kept->shaders[hash].lock();
  if (!shader) {
    shader = std::make_shared<Shader>(hash, Bytes(bytecode.begin(), bytecode.end()));
    kept->shaders[hash] = shader;
  }
  return shader;
}

ObjectPtr add_device(ID3D12Device* real, std::string adapter) noexcept {
  return add<Device>(nullptr, real, [&](Device& device) {
    device.adapter = std::move(adapter);
    D3D12_FEATURE_DATA_D3D12_OPTIONS1 waves{};
    real->CheckFeatureSupport(D3D12_FEATURE_D3D12_OPTIONS1, &waves, sizeof waves);
    if (waves.WaveOps && waves.WaveLaneCountMin == waves.WaveLaneCountMax)
      device.wave_size = waves.WaveLaneCountMin;
  });
}

ObjectPtr add_resource(const ObjectPtr& device, ID3D12Resource* real,
                       ResourceOrigin origin) noexcept {
  return add<Resource>(device, real, [&](Resource& resource) {
    ResourceInfo& info = resource.tracked.info;
    info = {.device = device->id,
            .heap = origin.heap ? origin.heap->id : ObjectId::None,
            .heap_offset = origin.heap_offset,
            .reserved = origin.reserved,
            .back_buffer = origin.back_buffer,
            .castable_formats = std::move(origin.castable_formats)};
    real->GetDesc(&info.desc);
    if (origin.clear_value) info.clear_value = {*origin.clear_value};
    if (is_buffer(info.desc)) info.address = real->GetGPUVirtualAddress();

    D3D12_HEAP_PROPERTIES memory{};
    D3D12_HEAP_FLAGS flags{};
    if (!origin.reserved && !origin.back_buffer &&
        SUCCEEDED(real->GetHeapProperties(&memory, &flags))) {
      info.memory = memory;
    }
    resource.shared = origin.shared || (flags & D3D12_HEAP_FLAG_SHARED);
    resource.tracked.state =
        state_at_creation(info, origin.state, origin.layout.value_or(D3D12_BARRIER_LAYOUT_COMMON));
    resource.heap = std::move(origin.heap);
    if (!resource.heap) return;
    info.heap_bytes = bytes_in_heap(device->real_as<ID3D12Device>(), info);
    backlog().catch_up();  // Aliasing barriers that were submitted earlier do not concern it.
  });
}

ObjectPtr add_heap(const ObjectPtr& device, ID3D12Heap* real) noexcept {
  return add<Heap>(device, real, [&](Heap& heap) { real->GetDesc(&heap.desc); });
}

ObjectPtr add_descriptor_heap(const ObjectPtr& device, ID3D12DescriptorHeap* real) noexcept {
  return add<DescriptorHeap>(device, real,
                             [&](DescriptorHeap& heap) { make_shadow(*device, real, heap); });
}

ObjectPtr add_queue(const ObjectPtr& device, ID3D12CommandQueue* real) noexcept {
  return add<Queue>(device, real, [&](Queue& queue) { real->GetDesc(&queue.desc); });
}

ObjectPtr add_fence(const ObjectPtr& device, ID3D12Fence* real) noexcept {
  return add<Fence>(device, real, [](Fence&) {});
}

ObjectPtr add_created(const ObjectPtr& device, IUnknown* real, Creation creation) noexcept {
  return add<Creation>(device, real, [&](Creation& kept) {
    kept = std::move(creation);
    kept.exports = learn_exports(real, kept);
  });
}

ObjectPtr add_other(const ObjectPtr& device, IUnknown* real) noexcept {
  return add<std::monostate>(device, real, [](std::monostate) {});
}

void remove(Object& object) noexcept {
  {
    const std::lock_guard lock(object.lock);
    object.destroyed = true;
  }
  if (auto* heap = object.as<DescriptorHeap>()) end_shadow(*object.device, *heap);
  guarded([&] { unregister(object); });
}

void set_name(Object& object, std::string name) noexcept {
  guarded([&] { registry().rename(object, std::move(name)); });
}

void change_residency(Object& object, int change) noexcept {
  if ((object.residency += change) < 0) ++object.residency;
}

void wrote_texture(Object& resource) noexcept {
  if (auto* texture = resource.as<Resource>()) texture->stale = true;
}

}  // namespace fp::record
