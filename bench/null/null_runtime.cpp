#include "null/null_runtime.h"

#include "d3d12/interpret/subresources.h"
#include "null/null_objects.h"

namespace fp::bench {
namespace null {
namespace {

constexpr UINT kIncrement = 32;
constexpr uint64_t kAlignment = D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT;

uint64_t take_addresses(uint64_t size) {
  static std::atomic<uint64_t> next = uint64_t{1} << 40;
  return next.fetch_add(align_up(size + 1, kAlignment));
}

template <class Made>
HRESULT give(REFIID iid, void** out, auto fill) {
  auto* const made = new Made;
  const Com<Made> kept(made);
  fill(*made);
  return made->QueryInterface(iid, out);
}

template <template <class> class Forwarder, class Family>
HRESULT give_plain(REFIID iid, void** out) {
  return give<Child<Forwarder, Family>>(iid, out, [](auto&) {});
}

class Device : public Object<forward::Device, family::Device> {
  UINT GetDescriptorHandleIncrementSize(D3D12_DESCRIPTOR_HEAP_TYPE) override { return kIncrement; }
  HRESULT CheckFeatureSupport(D3D12_FEATURE, void*, UINT) override { return E_INVALIDARG; }
  LUID* GetAdapterLuid(LUID* out) override { return &(*out = {}); }

  void GetCopyableFootprints(const D3D12_RESOURCE_DESC* desc, UINT first, UINT count, UINT64 start,
                             D3D12_PLACED_SUBRESOURCE_FOOTPRINT* places, UINT* rows,
                             UINT64* row_bytes, UINT64* total) override {
    uint64_t offset = start;
    for (UINT i = 0; i < count; ++i) {
      const Shape shape = shape_of(*desc, whole_subresource({}, *desc, first + i));
      const auto pitch =
          static_cast<UINT>(align_up(shape.row_bytes, D3D12_TEXTURE_DATA_PITCH_ALIGNMENT));
      if (places)
        places[i] = {
            offset,
            {shape.format, static_cast<UINT>(shape.width), shape.height, shape.depth, pitch}};
      if (rows) rows[i] = shape.rows;
      if (row_bytes) row_bytes[i] = shape.row_bytes;
      offset += align_up(uint64_t{pitch} * shape.rows * shape.depth,
                         D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT);
    }
    if (total) *total = offset - start;
  }

  D3D12_RESOURCE_ALLOCATION_INFO* GetResourceAllocationInfo(
      D3D12_RESOURCE_ALLOCATION_INFO* out, UINT, UINT, const D3D12_RESOURCE_DESC* desc) override {
    UINT64 size = desc->Width;
    if (!is_buffer(*desc))
      GetCopyableFootprints(desc, 0, desc->MipLevels, 0, nullptr, nullptr, nullptr, &size);
    return &(*out = {align_up(size, kAlignment), kAlignment});
  }

  HRESULT CreateCommittedResource(const D3D12_HEAP_PROPERTIES* heap, D3D12_HEAP_FLAGS,
                                  const D3D12_RESOURCE_DESC* desc, D3D12_RESOURCE_STATES,
                                  const D3D12_CLEAR_VALUE*, REFIID iid, void** out) override {
    return give<Resource>(iid, out, [&](Resource& made) {
      made.desc = *desc;
      made.heap = *heap;
      made.start = take_addresses(desc->Width);
      if (heap->Type != D3D12_HEAP_TYPE_DEFAULT) made.memory = zeroed_array<uint8_t>(desc->Width);
    });
  }
  HRESULT CreatePlacedResource(ID3D12Heap*, UINT64, const D3D12_RESOURCE_DESC* desc,
                               D3D12_RESOURCE_STATES state, const D3D12_CLEAR_VALUE*, REFIID iid,
                               void** out) override {
    const D3D12_HEAP_PROPERTIES heap{D3D12_HEAP_TYPE_DEFAULT};
    return CreateCommittedResource(&heap, {}, desc, state, nullptr, iid, out);
  }
  HRESULT CreateHeap(const D3D12_HEAP_DESC* desc, REFIID iid, void** out) override {
    return give<Described<forward::Heap, family::Heap, D3D12_HEAP_DESC>>(
        iid, out, [&](auto& made) { made.desc = *desc; });
  }
  HRESULT CreateDescriptorHeap(const D3D12_DESCRIPTOR_HEAP_DESC* desc, REFIID iid,
                               void** out) override {
    return give<DescriptorHeap>(iid, out, [&](DescriptorHeap& made) {
      made.desc = *desc;
      made.start = take_addresses(uint64_t{desc->NumDescriptors} * kIncrement);
    });
  }
  HRESULT CreateCommandQueue(const D3D12_COMMAND_QUEUE_DESC* desc, REFIID iid,
                             void** out) override {
    return give<Queue>(iid, out, [&](Queue& made) { made.desc = *desc; });
  }
  HRESULT CreateFence(UINT64 value, D3D12_FENCE_FLAGS, REFIID iid, void** out) override {
    return give<Fence>(iid, out, [&](Fence& made) { made.reached = value; });
  }
  HRESULT CreateCommandAllocator(D3D12_COMMAND_LIST_TYPE, REFIID iid, void** out) override {
    return give_plain<forward::CommandAllocator, family::CommandAllocator>(iid, out);
  }
  HRESULT CreateCommandList(UINT, D3D12_COMMAND_LIST_TYPE, ID3D12CommandAllocator*,
                            ID3D12PipelineState*, REFIID iid, void** out) override {
    return give_plain<forward::GraphicsCommandList, family::GraphicsCommandList>(iid, out);
  }
  HRESULT CreateRootSignature(UINT, const void*, SIZE_T, REFIID iid, void** out) override {
    return give_plain<forward::RootSignature, family::RootSignature>(iid, out);
  }
  HRESULT CreateGraphicsPipelineState(const D3D12_GRAPHICS_PIPELINE_STATE_DESC*, REFIID iid,
                                      void** out) override {
    return give_plain<forward::PipelineState, family::PipelineState>(iid, out);
  }
  HRESULT CreateComputePipelineState(const D3D12_COMPUTE_PIPELINE_STATE_DESC*, REFIID iid,
                                     void** out) override {
    return give_plain<forward::PipelineState, family::PipelineState>(iid, out);
  }
};

}  // namespace

void* idle_object() {
  using Method = uint64_t (*)();
  static constexpr auto kMethods = [] {
    std::array<Method, 256> all{};
    all.fill([] { return uint64_t{0}; });
    return all;
  }();
  static constinit const Method* object = kMethods.data();
  return static_cast<void*>(&object);
}

}  // namespace null

ID3D12Device* make_null_device() {
  static ID3D12Device* const only = [] {
    ID3D12Device* const device = new null::Device;
    device->AddRef();
    return device;
  }();
  return only;
}

}  // namespace fp::bench
