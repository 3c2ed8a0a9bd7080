// Makes a capture's objects again on a device.
#pragma once

#include "vulkan/replay/replayed_memory.h"
#include "vulkan/stored/stored_objects.h"

namespace fp::vk {

// Each method throws an Error if the device cannot make one.
class ReplayedObjects {
 public:
  ReplayedObjects(ReplayDevice& device, const FrameFile& file)
      : device_(device), gpu_(device.gpu()), memory_(device, file) {}

  // It gives the object its handle.
  void make(Object& object);
  void write(const Object& set, const step::Descriptors& changes);
  void destroy(ObjectId id);
  // All but the pipelines and what those are made from, which serve the next run too.
  void clear();

 private:
  struct Made {
    uint64_t handle = 0;
    std::shared_ptr<const void> memory;  // It goes after the object.
    std::shared_ptr<const void> object;
    Bytes encoded;  // Of one that lasts.
  };
  struct SetPool {
    Owned<VkDescriptorPool> pool;
    uint32_t left = 0;
  };

  Made make_real(const Object& object, VkBaseOutStructure* info);
  Made make_buffer(const Object& buffer, VkBufferCreateInfo& info);
  Made make_set(const Object& set, VkDescriptorSetAllocateInfo& info);

  ReplayDevice& device_;
  const Gpu& gpu_;
  ReplayedMemory memory_;
  std::map<ObjectId, Made> lasting_;
  std::map<ObjectId, SetPool> pools_;  // By layout.
  std::map<ObjectId, Made> made_;
};

}  // namespace fp::vk
