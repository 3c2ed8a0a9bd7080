// Shader-visible descriptors for the tool's own views, shared by all submissions. A heap for each
// view would not do: under Wine, lavapipe clears room for a million descriptors in every such heap.
#pragma once

#include <mutex>
#include <vector>

#include "d3d12/player/gpu.h"

namespace fp {

// Safe on any thread. It must outlive its slots.
class ShaderViewPool {
 public:
  struct Slot {
    ID3D12DescriptorHeap* heap = nullptr;
    D3D12_CPU_DESCRIPTOR_HANDLE cpu{};
    D3D12_GPU_DESCRIPTOR_HANDLE gpu{};
  };

  explicit ShaderViewPool(const Gpu& gpu) : gpu_(gpu) {}

  // It goes back to the pool when dropped: drop it only once the GPU is done with it.
  std::shared_ptr<const Slot> take();

 private:
  void add_heap();

  Gpu gpu_;
  std::mutex mutex_;
  std::vector<Owned<ID3D12DescriptorHeap>> heaps_;
  std::vector<std::unique_ptr<const Slot>> idle_;
};

}  // namespace fp
