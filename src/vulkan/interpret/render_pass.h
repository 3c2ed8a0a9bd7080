// A render pass as it is begun, in one form for render pass objects and for dynamic rendering.
#pragma once

#include "vulkan/interpret/resources.h"

namespace fp::vk {

struct Attachment {
  struct Plane {
    bool is_used = false;
    VkAttachmentLoadOp load = VK_ATTACHMENT_LOAD_OP_LOAD;
    // A render pass object changes them. Dynamic rendering has only the first, and keeps it.
    VkImageLayout initial{};
    VkImageLayout final{};
  };

  Object* view = nullptr;
  std::array<Plane, 2> planes;
  VkClearValue clear{};
};

// Each number is that of an attachment, or VK_ATTACHMENT_UNUSED.
struct Subpass {
  std::vector<uint32_t> colours, resolves, inputs;
  uint32_t depth = VK_ATTACHMENT_UNUSED;  // With the stencil.
  uint32_t depth_resolve = VK_ATTACHMENT_UNUSED;
  uint32_t shading_rate = VK_ATTACHMENT_UNUSED;
  uint32_t depth_planes = 0;  // A bit for each that is attached.
  uint32_t written_planes = 0;
  uint32_t resolved_planes = 0;
  std::vector<VkResolveModeFlagBits> colour_modes;  // Empty where the formats tell.
  std::array<VkResolveModeFlagBits, 2> depth_modes{};
  uint32_t view_mask = 0;
};

struct RenderPass {
  RenderPass(const VkRenderPassBeginInfo& begin, uint32_t call);
  RenderPass(const VkRenderingInfo& begin, uint32_t call);

  const Subpass& now() const { return subpasses[subpass]; }
  // The layers that it draws to. With no resource for a number that names none.
  Access access_to(uint32_t attachment, Role role, uint32_t planes = UINT32_MAX) const;
  // Whether the area and the views reach every texel of those layers.
  bool covers(const Access& access) const;
  // A bit for each plane that its beginning clears.
  uint32_t cleared_planes(uint32_t attachment) const;

  // What the beginning clears and loads, and what the subpass that is open resolves as it ends.
  std::vector<Access> loads() const;
  std::vector<Access> resolves() const;

  Object* object = nullptr;  // Null for dynamic rendering.
  std::vector<Attachment> attachments;
  std::vector<Subpass> subpasses;  // At least one.
  VkRect2D area{};
  uint32_t layers = 1;
  uint32_t subpass = 0;
  uint32_t begun_by = 0;  // The call. For one that was resumed, that of its first part.
  bool suspends = false;
  bool resumes = false;

 private:
  void note_uses();
  uint32_t all_views() const;
};

}  // namespace fp::vk
