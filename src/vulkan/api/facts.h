// What vk.xml says of extensions, formats and capabilities, as generated tables.
#pragma once

#include <string_view>

#include "vulkan/api/vulkan.h"

namespace fp::vk::api {

// Those of a device that a program may use, in order.
std::span<const std::string_view> handled_extensions();

struct TaggedSize {
  VkStructureType tag{};
  uint32_t size = 0;
};

// Of every structure that a program may pass, in the order of their tags.
std::span<const TaggedSize> tagged_sizes();

struct FormatFacts {
  struct Plane {
    VkFormat format{};
    uint8_t width_divisor = 1;
    uint8_t height_divisor = 1;
  };

  VkFormat format{};
  const char* name = "UNDEFINED";  // Without the prefix.
  uint8_t block_bytes = 0;
  uint8_t block_width = 1;
  uint8_t block_height = 1;
  uint8_t depth_bits = 0;
  bool has_stencil = false;
  uint8_t planes = 0;  // Of a video format.
  Plane plane[3];
};

std::span<const FormatFacts> all_formats();  // In the order of their numbers.

// One of the things that give a device a capability of SPIR-V: a version, an extension or a
// feature.
struct Enabler {
  uint32_t capability = 0;
  const char* name = nullptr;
  uint32_t version = 0;
  std::string_view extension;
  VkStructureType features = VK_STRUCTURE_TYPE_MAX_ENUM;
  uint32_t offset = 0;  // Within that structure.
};

std::span<const Enabler> capability_enablers();  // In the order of their capabilities.

}  // namespace fp::vk::api
