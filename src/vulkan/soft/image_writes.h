// Clears, resolves and blits the parts of images. Each throws an Error for an unknown answer at
// what the CPU lacks.
#pragma once

#include "redo/copies.h"
#include "vulkan/interpret/resources.h"

namespace fp::vk::soft {

// Each of its planes. With no area, all of each mip.
void clear_part(redo::Memory& memory, const Access& part, const VkClearValue& value,
                std::optional<cpu::Rect> area = {});

// Each has one plane and one slice. With no mode, the format tells.
void resolve_slice(redo::Memory& memory, const Access& from, cpu::Rect area, const Access& to,
                   std::array<uint32_t, 2> at, VkResolveModeFlagBits mode,
                   const redo::CopyTaker& take);

// One plane of one mip, between two corners.
struct BlitSide {
  Access part;
  std::span<const VkOffset3D, 2> corners;
};

void blit_part(redo::Memory& memory, const BlitSide& from, const BlitSide& to, VkFilter filter,
               const redo::CopyTaker& take);

}  // namespace fp::vk::soft
