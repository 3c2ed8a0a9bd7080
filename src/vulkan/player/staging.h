// Mapped memory through which bytes go to the GPU and come from it.
#pragma once

#include <chrono>
#include <condition_variable>

#include "vulkan/player/gpu.h"

namespace fp::vk {

// The CPU sees it with no flush.
struct MappedBuffer {
  MappedBuffer(const Gpu& gpu, uint64_t size);

  uint64_t size = 0;
  Owned<VkDeviceMemory> memory;
  Owned<VkBuffer> buffer;
  uint8_t* bytes = nullptr;
};

// A part of a block, which is in use while any of its parts is.
struct Staged {
  std::shared_ptr<MappedBuffer> block;
  uint64_t offset = 0;
  uint64_t size = 0;

  std::span<uint8_t> bytes() const { return {block->bytes + offset, size}; }
};

// Safe on any thread. It must outlive its blocks.
class StagingPool {
 public:
  explicit StagingPool(const Gpu& gpu) : gpu_(gpu) {}

  // Throws an Error if there is no memory.
  Staged take(uint64_t size);
  // What is taken from now on shares no block with what came before.
  void close_block();
  uint64_t in_use();
  uint64_t peak();
  // Until no more than that is in use, or the time is up.
  void wait_for(uint64_t most, std::chrono::milliseconds patience);
  void free_idle();

 private:
  std::shared_ptr<MappedBuffer> block_for(uint64_t size);

  const Gpu& gpu_;
  std::recursive_mutex mutex_;
  std::condition_variable_any returned_;
  std::multimap<uint64_t, std::unique_ptr<MappedBuffer>> idle_;  // By size.
  uint64_t in_use_ = 0;
  uint64_t idle_bytes_ = 0;
  uint64_t peak_ = 0;
  Staged open_;  // What is left of the latest block.
};

}  // namespace fp::vk
