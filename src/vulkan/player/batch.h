// One submission of ours: a command buffer, the copies on it, and all that those need until the GPU
// has run them.
#pragma once

#include <deque>

#include "vulkan/interpret/objects.h"
#include "vulkan/plan/plan.h"
#include "vulkan/player/toolkit.h"

namespace fp::vk {

struct SemaphoreUse {
  VkSemaphore semaphore = nullptr;
  uint64_t value = 0;  // 0 for a binary one.
};

// It waits for all stages, and signals after all. Throws an Error if the queue refuses it.
void submit_to(const Gpu& gpu, GpuQueue& queue, std::span<const SemaphoreUse> waits,
               std::span<const VkCommandBuffer> lists, std::span<const SemaphoreUse> signals,
               VkFence fence);

class Batch {
 public:
  struct Read {
    Copy copy;
    Staged staged;
    std::optional<Twin> twin;
    bool has_spare_byte = false;  // Above each depth of 24 bits.
    std::string failure;
  };

  // Throws an Error if it cannot be made.
  Batch(Toolkit& toolkit, GpuQueue& queue);
  Batch(const Batch&) = delete;
  ~Batch();

  VkCommandBuffer list() const { return lists_.lists[1]; }
  GpuQueue& queue() const { return queue_; }
  const Gpu& gpu() const { return toolkit_.gpu; }
  uint64_t staged_bytes() const { return staged_bytes_; }

  // These two work outside a render pass, from the layouts that the images hold. A read that cannot
  // be made says why.
  void read(std::span<const Copy> copies, const Objects& objects);
  struct Write {
    Region region;
    ByteView bytes;
    std::string failure;
  };
  void write(std::span<Write> writes, const Objects& objects);
  void keep(std::shared_ptr<const void> needed) { kept_.push_back(std::move(needed)); }

  void submit(std::span<const SemaphoreUse> waits, std::span<const SemaphoreUse> signals);
  // VK_TIMEOUT if it has not finished yet. Safe on any thread.
  VkResult wait(std::chrono::nanoseconds patience);

  // Once it has finished. The bytes last for the call.
  static void show(const Read& read, const std::function<void(ByteView)>& take);

  std::deque<Read> reads;

 private:
  void read_one(Read& read, const Object& resource);
  void write_one(const Write& write, const Object& resource);
  void check_queue_for(const Object& image, uint32_t subresource) const;
  VkCommandBuffer prologue();
  Staged stage(uint64_t bytes);

  Toolkit& toolkit_;
  GpuQueue& queue_;
  ListSet lists_;
  bool has_prologue_ = false;
  std::atomic<bool> is_pending_ = false;
  uint64_t staged_bytes_ = 0;
  std::vector<std::shared_ptr<const void>> kept_;
};

}  // namespace fp::vk
