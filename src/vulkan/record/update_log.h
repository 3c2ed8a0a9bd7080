// While one thread alone updates a device's descriptor sets, as in translation layers, it only
// appends its updates here, and a thread of ours makes them in our copies. Finding a set and its
// slots would have the program wait for memory, and cost it as much as the driver's own work.
#pragma once

#include "vulkan/record/live_sets.h"

namespace fp::vk {

class UpdateLog {
 public:
  // Whether this thread may call add_at_once() for that device.
  [[gnu::always_inline]] bool is_own(VkDevice device) const {
    return owner_.load(std::memory_order_relaxed) == this_thread() && device_ == device;
  }

  // It calls no function. False if it did not add it.
  [[gnu::always_inline]] bool add_at_once(const VkWriteDescriptorSet& update) {
    uint8_t* next = next_.load(std::memory_order_relaxed);
    const VkDescriptorType type = update.descriptorType;
    const void* const infos = takes_buffer_info(type) ? static_cast<const void*>(update.pBufferInfo)
                              : takes_image_info(type) ? update.pImageInfo
                                                       : nullptr;
    uint8_t* const end = next + sizeof(Entry) + update.descriptorCount * kInfoBytes;
    if (end > block_end_ || !infos) [[unlikely]]
      return false;
    auto& entry = *reinterpret_cast<Entry*>(next);
    std::memcpy(&entry, &update.dstSet, offsetof(Entry, next_id));
    entry.next_id = next_id();
    next += sizeof entry;
    for (const auto* from = static_cast<const uint8_t*>(infos); next != end;
         next += kInfoBytes, from += kInfoBytes) {
      asm("" : "+r"(from));  // Or the compiler would make a call of memcpy of this loop.
      std::memcpy(next, from, kInfoBytes);
    }
    next_.store(end, std::memory_order_release);
    return true;
  }

  // These two are for any thread, and any update.
  void write(VkDevice device, LiveSets& sets, PFN_vkUpdateDescriptorSets update_sets,
             const VkWriteDescriptorSet& update);
  // Makes all that has been added. Sets may be read, copied or freed only after it.
  void catch_up() {
    if (made_.load(std::memory_order_acquire) != next_.load(std::memory_order_acquire)) make_all();
  }
  // Has our thread start on what there is, if that is worth waking it.
  void nudge();
  void forget_device(VkDevice device);

  PFN_vkUpdateDescriptorSets pass_on = nullptr;  // Of its device.

 private:
  // As these members lie in a VkWriteDescriptorSet. With no set, the next block has the next entry.
  struct Entry {
    VkDescriptorSet set;
    uint32_t binding, element, count;
    VkDescriptorType type;
    uint64_t next_id;
  };
  static constexpr size_t kInfoBytes = sizeof(VkDescriptorImageInfo);
  static constexpr size_t kBlockBytes = size_t{256} * 1024, kBlocks = 4;

  static uintptr_t this_thread() {
    uintptr_t own = 0;
#ifdef _WIN32
    asm("mov %%gs:0x30, %0" : "=r"(own));
#else
    asm("mov %%fs:0, %0" : "=r"(own));
#endif
    return own;
  }

  void claim(VkDevice device, LiveSets& sets, PFN_vkUpdateDescriptorSets update_sets);
  size_t block_of(const uint8_t* place) const { return (place - ring_) / kBlockBytes; }
  uint8_t* block_after(const uint8_t* place) const;
  void start_block();
  void make_all();

  std::atomic<uintptr_t> owner_ = 0;  // 0 for good, once a second thread has come.
  std::atomic<VkDevice> device_ = nullptr;
  std::atomic<uint8_t*> next_ = nullptr;
  uint8_t* block_end_ = nullptr;  // It leaves room for the entry that ends a block.

  alignas(64) std::atomic<uint8_t*> made_ = nullptr;
  std::atomic<uint32_t> calls_for_work_ = 0;
  record::SpinLock lock_;
  LiveSets* sets_ = nullptr;
  uint8_t* ring_ = nullptr;  // It is never freed, and nor does its thread end.
};

// It serves the first device that has an update, for as long as that lives.
FP_NOT_EXPORTED inline constinit UpdateLog update_log;

}  // namespace fp::vk
