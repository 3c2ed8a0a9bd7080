// Gives a replay's buffers and images their memory, of whatever types this device has. Buffers that
// overlapped still do. Each image has memory of its own.
#pragma once

#include "vulkan/replay/replay_device.h"

namespace fp::vk {

// As a replay makes it: with plain memory, for one queue, and open to copies.
VkImageCreateInfo replayed_image(VkImageCreateInfo info);

// Whether the live run's driver can give the buffer its address again.
bool has_lasting_address(const Object& buffer);

class ReplayedMemory {
 public:
  // What must be kept while the resource lives.
  using Hold = std::shared_ptr<const void>;

  ReplayedMemory(const ReplayDevice& device, const FrameFile& file);

  // These throw an Error if the device cannot do it.
  Hold bind_buffer(const Object& buffer);
  Hold bind_image(const Object& image);
  // Whether it is to be made with its opaque address.
  bool keeps_address(const Object& buffer) const;

  // Until then, a buffer finds the bytes that an earlier one left in the same place.
  void forget(ObjectId memory);
  void clear();

 private:
  struct Part {
    Owned<VkDeviceMemory> memory;
    uint64_t offset = 0;
    uint32_t type = 0;
  };
  // Of buffers that share bytes, within their memory.
  struct Group {
    uint64_t first = 0;
    uint64_t end = 0;
    uint32_t buffers = 0;
  };

  Part allocate(const VkMemoryRequirements& needs, bool for_buffers);
  Part original_memory(const Object& memory);

  const ReplayDevice& device_;
  const Gpu& gpu_;
  std::map<ObjectId, std::shared_ptr<Group>> groups_;     // By buffer.
  std::map<std::pair<ObjectId, uint64_t>, Part> shared_;  // By memory, and the group's first byte.
  std::map<std::pair<uint32_t, bool>, Part> open_;        // By type, and whether it is for buffers.
};

}  // namespace fp::vk
