// The device and its one queue, and short ways to make the usual objects on them.
#pragma once

#include <cstdint>

#include "d3d12/api/com.h"
#include "shape/frame_layout.h"

namespace fp::bench {

constexpr D3D12_RESOURCE_STATES kShaderRead = D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE;

D3D12_RESOURCE_DESC describe_buffer(uint64_t size);
D3D12_RESOURCE_DESC describe_texture(DXGI_FORMAT format, uint32_t width, uint32_t height,
                                     D3D12_RESOURCE_FLAGS flags = D3D12_RESOURCE_FLAG_NONE);

void transition(ID3D12GraphicsCommandList* list, ID3D12Resource* resource,
                D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to);

// An aliasing barrier.
void take_memory(ID3D12GraphicsCommandList* list, ID3D12Resource* resource);

// For as long as the buffer lives.
uint8_t* map(ID3D12Resource* buffer);

struct Descriptors {
  D3D12_CPU_DESCRIPTOR_HANDLE cpu(uint64_t slot) const { return {cpu_start.ptr + slot * step}; }
  D3D12_GPU_DESCRIPTOR_HANDLE gpu(uint64_t slot) const { return {gpu_start.ptr + slot * step}; }

  Com<ID3D12DescriptorHeap> heap;
  D3D12_CPU_DESCRIPTOR_HANDLE cpu_start{};
  D3D12_GPU_DESCRIPTOR_HANDLE gpu_start{};
  uint32_t step = 0;
};

// A direct list with an allocator of its own.
struct List {
  ID3D12GraphicsCommandList* open() const;

  Com<ID3D12CommandAllocator> allocator;
  Com<ID3D12GraphicsCommandList> calls;
};

class Gpu {
 public:
  Gpu();

  ID3D12Device* device() const { return device_.get(); }
  ID3D12CommandQueue* queue() const { return queue_.get(); }

  Com<ID3D12Resource> make_committed(D3D12_HEAP_TYPE heap, const D3D12_RESOURCE_DESC& desc,
                                     D3D12_RESOURCE_STATES state) const;
  Com<ID3D12Resource> make_upload_buffer(uint64_t size) const;
  Descriptors make_descriptors(const D3D12_DESCRIPTOR_HEAP_DESC& desc) const;
  List make_closed_list() const;

  void signal();
  // Until the queue has reached the last signal.
  void wait() const;
  // Closes the list, submits it, and waits.
  void run(const List& list);

 private:
  Com<ID3D12Device> device_;
  Com<ID3D12CommandQueue> queue_;
  Com<ID3D12Fence> fence_;
  uint64_t signalled_ = 0;
};

}  // namespace fp::bench
