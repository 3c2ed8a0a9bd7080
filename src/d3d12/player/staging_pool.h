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

  // A block of at least `size` bytes, which goes back to the pool when dropped: drop it only once a
  // fence shows that the GPU is done with it. Idle blocks are freed as needed to keep to the
  // budget, and a larger one is handed out only while that leaves `reserve` bytes of the budget
  // free.
  std::shared_ptr<Block> take(uint64_t size, uint64_t reserve);

  // The bytes of the blocks that are out.
  uint64_t in_use() const;
  // The most that ever existed at once, idle blocks included.
  uint64_t peak() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fp
