// Times one call on the GPU.
#pragma once

#include <optional>

#include "d3d12/player/gpu.h"

namespace fp::record {

// It must live until the GPU is done with the list.
class Stopwatch {
 public:
  // Right before the call, outside a render pass. The queue is the one that will run the list.
  Stopwatch(const Gpu& gpu, ID3D12CommandQueue* queue, ID3D12GraphicsCommandList* list);
  void stop(ID3D12GraphicsCommandList* list) const;

  // Once the list has run. Empty if the queue does not say how fast its clock runs.
  std::optional<uint64_t> nanoseconds() const;

 private:
  Owned<ID3D12QueryHeap> heap_;
  Owned<ID3D12Resource> ticks_;
  UINT64 frequency_ = 0;
};

}  // namespace fp::record
