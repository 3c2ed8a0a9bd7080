#include "d3d12/player/gpu.h"

#include "base/text.h"

namespace fp {
namespace {

D3D12_RESOURCE_STATES first_state(D3D12_HEAP_TYPE heap) {
  switch (heap) {
    case D3D12_HEAP_TYPE_UPLOAD: return D3D12_RESOURCE_STATE_GENERIC_READ;
    case D3D12_HEAP_TYPE_READBACK: return D3D12_RESOURCE_STATE_COPY_DEST;
    default: return D3D12_RESOURCE_STATE_COMMON;
  }
}

}  // namespace

D3D12_RESOURCE_DESC buffer_desc(uint64_t size, D3D12_RESOURCE_FLAGS flags) {
  return {.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
          .Width = size,
          .Height = 1,
          .DepthOrArraySize = 1,
          .MipLevels = 1,
          .SampleDesc = {.Count = 1},
          .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
          .Flags = flags};
}

Owned<ID3D12Resource> Gpu::make_resource(std::string_view what, D3D12_HEAP_TYPE heap,
                                         const D3D12_RESOURCE_DESC& desc,
                                         D3D12_RESOURCE_STATES state,
                                         D3D12_HEAP_FLAGS flags) const {
  const D3D12_HEAP_PROPERTIES properties{.Type = heap};
  return make<ID3D12Resource>(what, [&](const IID& iid, void** out) {
    return device_->CreateCommittedResource(&properties, flags, &desc, state, nullptr, iid, out);
  });
}

Owned<ID3D12Resource> Gpu::make_buffer(D3D12_HEAP_TYPE heap, uint64_t size,
                                       D3D12_RESOURCE_FLAGS flags) const {
  return make_resource(text("making a buffer of {} bytes", size), heap, buffer_desc(size, flags),
                       first_state(heap));
}

Owned<ID3D12Resource> Gpu::make_staging_buffer(D3D12_HEAP_TYPE heap, uint64_t size) const {
  // A runtime that knows these options knows the flag.
  D3D12_FEATURE_DATA_D3D12_OPTIONS7 options{};
  const bool has_flag = SUCCEEDED(
      device_->CheckFeatureSupport(D3D12_FEATURE_D3D12_OPTIONS7, &options, sizeof options));
  return make_resource(text("making a buffer of {} bytes", size), heap,
                       buffer_desc(size, D3D12_RESOURCE_FLAG_NONE), first_state(heap),
                       has_flag ? D3D12_HEAP_FLAG_CREATE_NOT_ZEROED : D3D12_HEAP_FLAG_NONE);
}

Owned<ID3D12DescriptorHeap> Gpu::make_descriptor_heap(
    const D3D12_DESCRIPTOR_HEAP_DESC& desc) const {
  return make<ID3D12DescriptorHeap>("making a descriptor heap", [&](const IID& iid, void** out) {
    return device_->CreateDescriptorHeap(&desc, iid, out);
  });
}

OwnList::OwnList(const Gpu& gpu, D3D12_COMMAND_LIST_TYPE type) {
  allocator = gpu.make<ID3D12CommandAllocator>(
      "making a command allocator", [&](const IID& iid, void** out) {
        return gpu.device()->CreateCommandAllocator(type, iid, out);
      });
  list =
      gpu.make<ID3D12GraphicsCommandList>("making a command list", [&](const IID& iid, void** out) {
        return gpu.device()->CreateCommandList(0, type, allocator.get(), nullptr, iid, out);
      });
}

uint8_t* map_buffer(ID3D12Resource* buffer, const D3D12_RANGE* read) {
  void* start = nullptr;
  check(buffer->Map(0, read, &start), "mapping a buffer");
  return static_cast<uint8_t*>(start);
}

Bytes read_mapped(ID3D12Resource* buffer, uint64_t offset, uint64_t size) {
  const D3D12_RANGE read{offset, offset + size};
  const uint8_t* const start = map_buffer(buffer, &read) + offset;
  Bytes bytes(start, start + size);
  buffer->Unmap(0, &kNoBytes);
  return bytes;
}

}  // namespace fp
