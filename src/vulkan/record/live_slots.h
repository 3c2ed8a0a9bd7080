// Our copy of what one descriptor set holds. Writing takes no lock: on a driver whose descriptors
// lie in write-combined memory, one locked instruction costs more than the driver's whole call.
#pragma once

#include <atomic>
#include <cstdlib>

#include "vulkan/record/registry.h"

namespace fp::vk {

// A descriptor as the program gave it. All zeroes until it is written.
struct LiveSlot {
  bool operator==(const LiveSlot&) const = default;
  bool is_written() const { return tag != 0; }
  VkDescriptorType type() const { return static_cast<VkDescriptorType>(tag & 0xff); }
  // No object from this id on was there when it was written, so one of those has only come to have
  // the same handle.
  uint64_t next_id() const { return tag >> 8; }

  std::array<uint64_t, 3> info;
  uint64_t tag;
};

// Threads may write different slots at once. A slot that is read meanwhile may be torn, but no
// submitted work may use such a slot.
class LiveSlots {
 public:
  struct Run {
    uint32_t first = 0;
    std::vector<LiveSlot> slots;
  };

  // With no layout it holds nothing.
  void start(const SetLayout* layout, uint32_t slots);

  // Writes the usual update, and calls no function. False for any other.
  [[gnu::always_inline]] bool write_at_once(const VkWriteDescriptorSet& update) {
    const uint32_t number = update.dstBinding;
    if (number >= plain_bindings_ || update.descriptorType > VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT ||
        takes_texels(update.descriptorType)) [[unlikely]]
      return false;
    const uint64_t first = uint64_t{bindings_[number].first} + update.dstArrayElement;
    const uint64_t last = first + update.descriptorCount - 1;
    if (last >= size_ || (first ^ last) >= kSlotsOfChunk || last < first) [[unlikely]]
      return false;
    const uint64_t tag = tag_for(update.descriptorType);
    const auto* from = takes_buffer_info(update.descriptorType)
                           ? reinterpret_cast<const uint8_t*>(update.pBufferInfo)
                           : reinterpret_cast<const uint8_t*>(update.pImageInfo);
    if (!from) [[unlikely]]
      return false;
    for (LiveSlot* to = &slots_[first]; to <= &slots_[last]; ++to, from += sizeof to->info) {
      std::memcpy(&to->info, from, sizeof to->info);
      to->tag = tag;
    }
    changed_[first / kSlotsOfChunk].store(true, std::memory_order_release);
    return true;
  }
  void write(const VkWriteDescriptorSet& update);
  void copy(const VkCopyDescriptorSet& update, const LiveSlots& source);

  // These two are for one thread at a time. The first gives the slots of the binding that may have
  // changed since it left `version` so, which starts at 0.
  std::vector<Run> changes(const SetBinding& binding, uint64_t& version);
  const Bytes& inline_bytes() const { return bytes_; }

 private:
  static constexpr uint32_t kSlotsOfChunk = 256;

  static uint64_t tag_for(VkDescriptorType type) { return next_id() << 8 | type; }
  std::span<LiveSlot> slots_from(const SetBinding& binding, uint32_t element, uint32_t count) const;
  void mark(std::span<const LiveSlot> written);

  const SetBinding* bindings_ = nullptr;
  uint32_t plain_bindings_ = 0;  // So many stand at the places of their numbers.
  uint32_t size_ = 0;
  // From calloc, so that most of a large array takes no memory.
  struct Free {
    void operator()(LiveSlot* slots) const { std::free(slots); }
  };
  std::unique_ptr<LiveSlot[], Free> slots_;
  std::atomic<bool>* changed_ = &only_changed_;  // For each chunk.
  std::atomic<bool> only_changed_ = false;

  uint32_t room_ = 0;
  const SetLayout* layout_ = nullptr;
  std::unique_ptr<std::atomic<bool>[]> many_changed_;
  std::vector<uint64_t> versions_;  // Of the chunks, as their changes were noticed.
  uint64_t version_ = 0;
  Bytes bytes_;
};

}  // namespace fp::vk
