// The CPU's codec for each of Vulkan's formats.
#pragma once

#include "cpu/codec.h"
#include "vulkan/interpret/formats.h"

namespace fp::vk::soft {

// These give null for a format that the CPU lacks.

// `plane` tells depth from stencil.
const cpu::Codec* codec_of(VkFormat format, uint32_t plane = 0);
// It only reads, and has the formats of three channels and the scaled ones too.
const cpu::Codec* vertex_codec_of(VkFormat format);

// Its codec reads an alpha that the format does not have.
constexpr bool hides_alpha(VkFormat format) {
  return format == VK_FORMAT_BC1_RGB_UNORM_BLOCK || format == VK_FORMAT_BC1_RGB_SRGB_BLOCK;
}

std::string format_lack(VkFormat format);

}  // namespace fp::vk::soft
