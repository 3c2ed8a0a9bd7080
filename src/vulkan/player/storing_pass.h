// Render passes that load and store every attachment, so that a replay starts from the same bytes
// as the live run, and what the program would not store is still seen.
#pragma once

#include "vulkan/api/codec.h"
#include "vulkan/player/gpu.h"

namespace fp::vk {

// Of each attachment and its stencil.
using AttachmentLayouts = std::vector<std::array<VkImageLayout, 2>>;

// It is compatible with the program's own.
struct StoringPass {
  StoringPass(const Gpu& gpu, const Object& original);

  Owned<VkRenderPass> pass;
  // The layouts in which it takes each attachment and its stencil: those of their first use. A
  // change at its start could be too late for a load that the program's dependencies do not name.
  AttachmentLayouts starts;
};

// These change what has been decoded. The first two give the layouts that it then starts from.
AttachmentLayouts load_and_store(const VkRenderPassCreateInfo& info);
AttachmentLayouts load_and_store(const VkRenderPassCreateInfo2& info);
void load_and_store(const VkRenderingInfo& info);
// Of a call that begins a subpass, since secondary command buffers are played in line.
void take_contents_in_line(const api::Call& call);

}  // namespace fp::vk
