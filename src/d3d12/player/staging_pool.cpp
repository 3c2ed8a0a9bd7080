#include "d3d12/player/staging_pool.h"

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>

#include "capture/bulk.h"
#include "d3d12/interpret/call_records.h"

namespace fp {

struct StagingPool::State {
  Gpu gpu;
  D3D12_HEAP_TYPE heap;
  uint64_t budget;

  std::mutex mutex;
  std::multimap<uint64_t, Block> idle;  // By size.
  uint64_t idle_bytes = 0;
  uint64_t in_use = 0;
  uint64_t peak = 0;

  bool leaves_half(uint64_t size) const { return in_use + size <= budget / 2; }

  Block remove_idle(std::multimap<uint64_t, Block>::iterator place) {
    idle_bytes -= place->first;
    return std::move(idle.extract(place).mapped());
  }

  void make_room(uint64_t size) {
    while (!idle.empty() && in_use + idle_bytes + size > budget) remove_idle(std::prev(idle.end()));
  }

  Block find_or_make(uint64_t size, Fit fit) {
    const uint64_t usual = size > kBulkBatch / 4 ? kBulkBatch : std::bit_ceil(size);
    if (fit == Fit::Loose && size < usual && leaves_half(usual)) size = usual;
    if (const auto found = idle.lower_bound(size); found != idle.end()) {
      const bool is_near =
          fit == Fit::Loose && found->first / 2 < size && leaves_half(found->first);
      if (found->first == size || is_near) return remove_idle(found);
    }
    make_room(size);
    return {gpu.make_staging_buffer(heap, size), size};
  }

  void give_back(Block block) {
    const std::scoped_lock lock(mutex);
    in_use -= block.size;
    idle_bytes += block.size;
    idle.emplace(block.size, std::move(block));
    make_room(0);
  }
};

StagingPool::StagingPool(const Gpu& gpu, D3D12_HEAP_TYPE heap, uint64_t budget)
    : state_(std::make_unique<State>(gpu, heap, budget)) {}

StagingPool::~StagingPool() = default;

std::shared_ptr<StagingPool::Block> StagingPool::take(uint64_t size, Fit fit) {
  auto block = std::make_unique<Block>();
  {
    const std::scoped_lock lock(state_->mutex);
    *block = state_->find_or_make(std::max<uint64_t>(size, 1), fit);
    state_->in_use += block->size;
    state_->peak = std::max(state_->peak, state_->in_use + state_->idle_bytes);
  }
  return {block.release(), [state = state_.get()](Block* dropped) {
            state->give_back(std::move(*std::unique_ptr<Block>(dropped)));
          }};
}

uint64_t StagingPool::in_use() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->in_use;
}

uint64_t StagingPool::peak() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->peak;
}

}  // namespace fp
