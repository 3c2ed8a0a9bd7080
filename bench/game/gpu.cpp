#include "game/gpu.h"

#include "game/platform.h"

namespace fp::bench {

D3D12_RESOURCE_DESC describe_buffer(uint64_t size) {
  return {.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
          .Width = size,
          .Height = 1,
          .DepthOrArraySize = 1,
          .MipLevels = 1,
          .SampleDesc = {1, 0},
          .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR};
}

D3D12_RESOURCE_DESC describe_texture(DXGI_FORMAT format, uint32_t width, uint32_t height,
                                     D3D12_RESOURCE_FLAGS flags) {
  return {.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE2D,
          .Width = width,
          .Height = height,
          .DepthOrArraySize = 1,
          .MipLevels = 1,
          .Format = format,
          .SampleDesc = {1, 0},
          .Flags = flags};
}

void transition(ID3D12GraphicsCommandList* list, ID3D12Resource* resource,
                D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to) {
  const D3D12_RESOURCE_BARRIER barrier{
      .Type = D3D12_RESOURCE_BARRIER_TYPE_TRANSITION,
      .Transition = {resource, D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, from, to}};
  list->ResourceBarrier(1, &barrier);
}

void take_memory(ID3D12GraphicsCommandList* list, ID3D12Resource* resource) {
  const D3D12_RESOURCE_BARRIER barrier{.Type = D3D12_RESOURCE_BARRIER_TYPE_ALIASING,
                                       .Aliasing = {nullptr, resource}};
  list->ResourceBarrier(1, &barrier);
}

uint8_t* map(ID3D12Resource* buffer) {
  void* bytes = nullptr;
  check(buffer->Map(0, nullptr, &bytes), "mapping a buffer");
  return static_cast<uint8_t*>(bytes);
}

ID3D12GraphicsCommandList* List::open() const {
  check(allocator->Reset(), "resetting an allocator");
  check(calls->Reset(allocator.get(), nullptr), "resetting a list");
  return calls.get();
}

Gpu::Gpu() {
  const auto create =
      reinterpret_cast<PFN_D3D12_CREATE_DEVICE>(runtime_export("D3D12CreateDevice"));
  check(create(nullptr, D3D_FEATURE_LEVEL_11_0, device_.iid(), device_.out()), "making a device");
  const D3D12_COMMAND_QUEUE_DESC direct{D3D12_COMMAND_LIST_TYPE_DIRECT};
  check(device_->CreateCommandQueue(&direct, queue_.iid(), queue_.out()), "making a queue");
  check(device_->CreateFence(0, D3D12_FENCE_FLAG_NONE, fence_.iid(), fence_.out()),
        "making a fence");
}

Com<ID3D12Resource> Gpu::make_committed(D3D12_HEAP_TYPE heap, const D3D12_RESOURCE_DESC& desc,
                                        D3D12_RESOURCE_STATES state) const {
  const D3D12_HEAP_PROPERTIES memory{heap};
  Com<ID3D12Resource> made;
  check(device_->CreateCommittedResource(&memory, D3D12_HEAP_FLAG_NONE, &desc, state, nullptr,
                                         made.iid(), made.out()),
        "making a committed resource");
  return made;
}

Com<ID3D12Resource> Gpu::make_upload_buffer(uint64_t size) const {
  return make_committed(D3D12_HEAP_TYPE_UPLOAD, describe_buffer(size),
                        D3D12_RESOURCE_STATE_GENERIC_READ);
}

Descriptors Gpu::make_descriptors(const D3D12_DESCRIPTOR_HEAP_DESC& desc) const {
  Descriptors made{.step = device_->GetDescriptorHandleIncrementSize(desc.Type)};
  check(device_->CreateDescriptorHeap(&desc, made.heap.iid(), made.heap.out()),
        "making a descriptor heap");
  made.heap->GetCPUDescriptorHandleForHeapStart(&made.cpu_start);
  if (desc.Flags & D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE)
    made.heap->GetGPUDescriptorHandleForHeapStart(&made.gpu_start);
  return made;
}

List Gpu::make_closed_list() const {
  constexpr auto kType = D3D12_COMMAND_LIST_TYPE_DIRECT;
  List made;
  check(device_->CreateCommandAllocator(kType, made.allocator.iid(), made.allocator.out()),
        "making an allocator");
  check(device_->CreateCommandList(0, kType, made.allocator.get(), nullptr, made.calls.iid(),
                                   made.calls.out()),
        "making a list");
  check(made.calls->Close(), "closing a list");
  return made;
}

void Gpu::signal() { check(queue_->Signal(fence_.get(), ++signalled_), "signalling a fence"); }

void Gpu::wait() const {
  check(fence_->SetEventOnCompletion(signalled_, nullptr), "waiting for a fence");
  check(device_->GetDeviceRemovedReason(), "the GPU's work");
}

void Gpu::run(const List& list) {
  check(list.calls->Close(), "closing a list");
  ID3D12CommandList* const closed = list.calls.get();
  queue_->ExecuteCommandLists(1, &closed);
  signal();
  wait();
}

}  // namespace fp::bench
