// How the planes of each format lie in memory, and what the tables call it.
#pragma once

#include "format/texel_format.h"
#include "vulkan/api/facts.h"

namespace fp::vk {

// All zeroes for a number that names no format.
const api::FormatFacts& facts_of(VkFormat format);

// Depth and stencil are planes too, in that order.
uint32_t planes_of(VkFormat format);
VkImageAspectFlags aspect_of(VkFormat format, uint32_t plane);
// A bit for each plane.
uint32_t planes_with(VkFormat format, VkImageAspectFlags aspects);
// As a copy to a buffer lays it out.
PlaneLayout layout_of_plane(VkFormat format, uint32_t plane);

// The format with the same bits and meaning, or UNKNOWN if there is none.
DXGI_FORMAT twin_of(VkFormat format);
// Its twin's name, or else its own.
std::string_view name_in_tables(VkFormat format);

}  // namespace fp::vk
