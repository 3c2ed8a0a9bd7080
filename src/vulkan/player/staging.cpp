#include "vulkan/player/staging.h"

namespace fp::vk {
namespace {

constexpr uint64_t kUsualBlock = 4 * kMiB;
// A multiple of each texel's size, and of what any device asks of a storage buffer.
constexpr uint64_t kStagingAlignment = uint64_t{3} * 256;

}  // namespace

MappedBuffer::MappedBuffer(const Gpu& gpu, uint64_t size) : size(size) {
  const VkBufferCreateInfo info{.sType = kTagOf<VkBufferCreateInfo>,
                                .size = size,
                                .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                         VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                         VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  buffer = FP_MAKE(gpu, Buffer, info, "make a buffer for copies");
  VkMemoryRequirements needs;
  gpu.functions.GetBufferMemoryRequirements(gpu.device, buffer.get(), &needs);
  memory = gpu.allocate(needs,
                        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                        VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
  api::check(gpu.functions.BindBufferMemory(gpu.device, buffer.get(), memory.get(), 0),
             "bind memory for copies");
  api::check(gpu.functions.MapMemory(gpu.device, memory.get(), 0, VK_WHOLE_SIZE, 0,
                                     reinterpret_cast<void**>(&bytes)),
             "map memory for copies");
}

Staged StagingPool::take(uint64_t size) {
  const std::lock_guard lock(mutex_);
  if (size > kUsualBlock / 2) return {.block = block_for(align_up(size, kMiB)), .size = size};
  if (open_.size < size || !open_.block)
    open_ = {.block = block_for(kUsualBlock), .size = kUsualBlock};
  const Staged taken{open_.block, open_.offset, size};
  const uint64_t used = std::min(align_up(size, kStagingAlignment), open_.size);
  open_.offset += used;
  open_.size -= used;
  return taken;
}

std::shared_ptr<MappedBuffer> StagingPool::block_for(uint64_t size) {
  std::unique_ptr<MappedBuffer> block;
  if (const auto found = idle_.lower_bound(size);
      found != idle_.end() && found->first <= 2 * size) {
    block = std::move(idle_.extract(found).mapped());
    idle_bytes_ -= block->size;
  } else {
    // Idle blocks of other sizes must not pile up.
    if (idle_bytes_ >= std::max(size, in_use_)) free_idle();
    block = std::make_unique<MappedBuffer>(gpu_, size);
  }
  in_use_ += block->size;
  peak_ = std::max(peak_, in_use_ + idle_bytes_);
  return {block.release(), [this](MappedBuffer* returned) {
            const std::lock_guard lock(mutex_);
            in_use_ -= returned->size;
            idle_bytes_ += returned->size;
            idle_.emplace(returned->size, returned);
            returned_.notify_all();
          }};
}

void StagingPool::close_block() {
  const std::lock_guard lock(mutex_);
  open_ = {};
}

uint64_t StagingPool::in_use() {
  const std::lock_guard lock(mutex_);
  return in_use_;
}

uint64_t StagingPool::peak() {
  const std::lock_guard lock(mutex_);
  return peak_;
}

void StagingPool::wait_for(uint64_t most, std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  returned_.wait_for(lock, patience, [&] { return in_use_ <= most; });
}

void StagingPool::free_idle() {
  const std::lock_guard lock(mutex_);
  idle_.clear();
  idle_bytes_ = 0;
}

}  // namespace fp::vk
