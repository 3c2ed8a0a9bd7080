// Turns parts of resources, views and samplers into the CPU's views. What the CPU cannot use gets a
// `lack`.
#pragma once

#include "cpu/draw.h"
#include "redo/memory.h"
#include "vulkan/interpret/objects.h"
#include "vulkan/interpret/resources.h"

namespace fp::vk::soft {

// Throws an Error for bad input if there is no such thing.
redo::Subresource described(const Objects& objects, ObjectId resource, uint32_t subresource);

// It has a codec if the access has a format.
cpu::View bytes_view(redo::Memory& memory, const Access& access);
// The access has one plane. With `lazily`, texels are fetched only as they are read.
cpu::View texels_view(redo::Memory& memory, const Access& access, bool lazily = false);
// Adds what a shader sees otherwise through that object.
void apply_image_view(const VkImageViewCreateInfo& info, cpu::View& view);
cpu::View sampler_view(const VkSamplerCreateInfo& info, bool may_sample_cubes);

// These two throw an Error for an unknown answer at a lack.

// With no resource, it has no bytes.
cpu::BoundBuffer bound_buffer(redo::Memory& memory, const Access& access);
// As texels_view(), for texels that are written.
cpu::View target_view(redo::Memory& memory, const Access& access, bool lazily = false);

inline Access one_plane(Access access, uint32_t plane) {
  access.part.planes = 1U << plane;
  return access;
}

// It counts from the access's first.
inline Access one_slice(Access access, uint32_t slice) {
  access.part.slice += slice;
  access.part.slices = 1;
  return access;
}

inline cpu::Rect rect_from(const VkRect2D& given) {
  const auto end = [](int64_t first, uint32_t size) {
    return static_cast<int32_t>(std::min<int64_t>(first + size, INT32_MAX));
  };
  return {.left = given.offset.x,
          .top = given.offset.y,
          .right = end(given.offset.x, given.extent.width),
          .bottom = end(given.offset.y, given.extent.height)};
}

}  // namespace fp::vk::soft
