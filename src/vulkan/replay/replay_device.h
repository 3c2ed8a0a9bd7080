// The device on which one capture is replayed. It has what the program's devices had, as far as the
// adapter does, and one queue for all work.
#pragma once

#include <set>

#include "store/frame_file.h"
#include "vulkan/api/facts.h"
#include "vulkan/player/toolkit.h"
#include "vulkan/replay/runtime.h"

namespace fp::vk {

class ReplayDevice {
 public:
  // Throws an Error if it cannot be made.
  ReplayDevice(const Runtime& runtime, VkPhysicalDevice adapter, const FrameFile& file,
               bool for_breadcrumbs);

  // A feature by its structure and its place there. VkPhysicalDeviceFeatures2 has the oldest.
  bool has_feature(VkStructureType features, size_t offset) const;
  bool has_extension(std::string_view name) const { return extensions_.contains(name); }
  bool has(const api::StructShape& shape) const;
  bool has_addresses() const;
  // By the program, whether or not this device has it.
  bool was_asked_for(const api::Enabler& way) const;

  const Gpu& gpu() const { return *gpu_; }
  Toolkit& toolkit() { return *toolkit_; }

  uint32_t version = 0;
  GpuQueue queue;
  uint32_t timestamp_bits = 0;
  // Buffers get the addresses that they had, which only the driver that gave those can do.
  bool keeps_addresses = false;

 private:
  void take_request(const VkDeviceCreateInfo& asked,
                    std::span<const VkExtensionProperties> offered);
  void add_features(const api::StructShape& shape, const void* asked);
  void* supported_features(const api::InstanceFunctions& instance, VkPhysicalDevice adapter);
  void choose_queue(const api::InstanceFunctions& instance, VkPhysicalDevice adapter);

  std::set<std::string, std::less<>> extensions_, asked_extensions_;
  // Each whole structure, in words.
  std::map<VkStructureType, std::vector<VkBool32>> features_, asked_features_;
  Owned<VkDevice> device_;
  std::optional<Gpu> gpu_;
  std::optional<Toolkit> toolkit_;
};

}  // namespace fp::vk
