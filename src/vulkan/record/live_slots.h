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

  void write(const VkWriteDescriptorSet& update, uint64_t next_id);
  void copy(const VkCopyDescriptorSet& update, const LiveSlots& source);

  // These two are for one thread at a time. The first gives the slots of the binding that may have
  // changed since it left `version` so, which starts at 0.
  std::vector<Run> changes(const SetBinding& binding, uint64_t& version);
  const Bytes& inline_bytes() const { return bytes_; }

 private:
  static constexpr uint32_t kSlotsOfChunk = 256;

  std::span<LiveSlot> slots_from(const SetBinding& binding, uint32_t element, uint32_t count) const;
  void mark(std::span<const LiveSlot> written);

  const SetLayout* layout_ = nullptr;
  uint32_t size_ = 0;
  // From calloc, so that most of a large array takes no memory.
  struct Free {
    void operator()(LiveSlot* slots) const { std::free(slots); }
  };
  std::unique_ptr<LiveSlot[], Free> slots_;
  std::atomic<bool>* changed_ = &only_changed_;  // For each chunk.
  std::atomic<bool> only_changed_ = false;

  uint32_t room_ = 0;
  std::unique_ptr<std::atomic<bool>[]> many_changed_;
  std::vector<uint64_t> versions_;  // Of the chunks, as their changes were noticed.
  uint64_t version_ = 0;
  Bytes bytes_;
};

}  // namespace fp::vk
