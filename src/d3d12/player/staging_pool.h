// Readback or upload memory, reused and kept within a budget.
#pragma once

#include <memory>

#include "d3d12/player/gpu.h"

namespace fp {

// Safe on any thread. It must outlive its blocks.
class StagingPool {
 public:
  struct Block {
    Owned<ID3D12Resource> buffer;
    uint64_t size = 0;
  };

  StagingPool(const Gpu& gpu, D3D12_HEAP_TYPE heap, uint64_t budget);
  ~StagingPool();

  // New memory costs several times what filling it does, so batches of different sizes should share
  // blocks. A loose one may be larger than was asked for, while half of the budget stays free.
  enum class Fit : uint8_t { Exact, Loose };

  // The block goes back to the pool when dropped: drop it only once a fence shows that the GPU is
  // done with it. Idle blocks are freed as needed to keep to the budget.
  std::shared_ptr<Block> take(uint64_t size, Fit fit);

  // The bytes of the blocks that are out.
  uint64_t in_use() const;
  // The most that ever existed at once, idle blocks included.
  uint64_t peak() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fp
