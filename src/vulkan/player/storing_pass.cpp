#include "vulkan/player/storing_pass.h"

#include <ranges>

namespace fp::vk {
namespace {

void keep_contents(VkAttachmentLoadOp& load, VkAttachmentStoreOp& store) {
  if (load != VK_ATTACHMENT_LOAD_OP_CLEAR) load = VK_ATTACHMENT_LOAD_OP_LOAD;
  store = VK_ATTACHMENT_STORE_OP_STORE;
}

template <class Stencil>
Stencil* stencil_part(const auto& structure) {
  if constexpr (requires { structure.pNext; })
    return const_cast<Stencil*>(find_in<Stencil>(structure.pNext));
  return nullptr;
}

using Starts = AttachmentLayouts;

void note_first_uses(const auto& subpass, Starts& starts) {
  const auto note = [&](const auto* first, uint32_t count) {
    for (const auto& each : items(first, count)) {
      if (each.attachment >= starts.size() || starts[each.attachment][0]) continue;
      const auto* const stencil = stencil_part<VkAttachmentReferenceStencilLayout>(each);
      starts[each.attachment] = {each.layout, stencil ? stencil->stencilLayout : each.layout};
    }
  };
  note(subpass.pColorAttachments, subpass.colorAttachmentCount);
  note(subpass.pDepthStencilAttachment, 1);
  note(subpass.pInputAttachments, subpass.inputAttachmentCount);
  note(subpass.pResolveAttachments, subpass.colorAttachmentCount);
  if constexpr (requires { subpass.pNext; }) {
    if (const auto* resolve = find_in<VkSubpassDescriptionDepthStencilResolve>(subpass.pNext))
      note(resolve->pDepthStencilResolveAttachment, 1);
  }
}

Starts make_storing(const auto& info) {
  const std::span attachments = changeable(info.pAttachments, info.attachmentCount);
  Starts starts(attachments.size());
  for (const auto& subpass : items(info.pSubpasses, info.subpassCount))
    note_first_uses(subpass, starts);
  for (auto [each, start] : std::views::zip(attachments, starts)) {
    keep_contents(each.loadOp, each.storeOp);
    keep_contents(each.stencilLoadOp, each.stencilStoreOp);
    if (!start[0]) start.fill(VK_IMAGE_LAYOUT_GENERAL);
    each.initialLayout = start[0];
    auto* const stencil = stencil_part<VkAttachmentDescriptionStencilLayout>(each);
    if (!stencil) {
      // One layout must then serve both planes.
      if (start[0] != start[1]) each.initialLayout = VK_IMAGE_LAYOUT_GENERAL;
      start.fill(each.initialLayout);
      continue;
    }
    if (start[0] == start[1]) start.fill(each.initialLayout = VK_IMAGE_LAYOUT_GENERAL);
    stencil->stencilInitialLayout = start[1];
  }
  return starts;
}

}  // namespace

StoringPass::StoringPass(const Gpu& gpu, const Object& original) {
  struct Layouts : api::Translator {
    explicit Layouts(const Gpu& gpu) : gpu(gpu) {}
    VkImageLayout layout(VkImageLayout stored) override { return gpu.real_layout(stored); }
    const Gpu& gpu;
  } translator(gpu);
  api::Arena arena;
  const VkBaseOutStructure* const any = api::decode_info(original.encoded, arena, translator);
  const Functions& vk = gpu.functions;
  const auto make = [&](const auto& info, auto create) {
    starts = make_storing(info);
    pass = gpu.make(create, vk.DestroyRenderPass, info, "make a render pass");
  };
  if (any->sType == kTagOf<VkRenderPassCreateInfo>) {
    make(*reinterpret_cast<const VkRenderPassCreateInfo*>(any), vk.CreateRenderPass);
  } else {
    make(*reinterpret_cast<const VkRenderPassCreateInfo2*>(any), vk.CreateRenderPass2);
  }
}

AttachmentLayouts load_and_store(const VkRenderPassCreateInfo& info) { return make_storing(info); }
AttachmentLayouts load_and_store(const VkRenderPassCreateInfo2& info) { return make_storing(info); }

void load_and_store(const VkRenderingInfo& info) {
  for (const auto some : {changeable(info.pColorAttachments, info.colorAttachmentCount),
                          changeable(info.pDepthAttachment), changeable(info.pStencilAttachment)}) {
    for (VkRenderingAttachmentInfo& each : some) keep_contents(each.loadOp, each.storeOp);
  }
}

void take_contents_in_line(const api::Call& call) {
  const auto set = [](const VkSubpassContents& contents) {
    changeable(&contents)[0] = VK_SUBPASS_CONTENTS_INLINE;
  };
  if (const auto* begin = call.as<call::CmdBeginRenderPass>()) set(begin->contents);
  if (const auto* next = call.as<call::CmdNextSubpass>()) set(next->contents);
  if (const auto* begin = call.as<call::CmdBeginRenderPass2>())
    set(begin->pSubpassBeginInfo->contents);
  if (const auto* next = call.as<call::CmdNextSubpass2>()) set(next->pSubpassBeginInfo->contents);
  if (const auto* begin = call.as<call::CmdBeginRendering>()) {
    changeable(begin->pRenderingInfo)[0].flags &= ~(
        VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT | VK_RENDERING_CONTENTS_INLINE_BIT_KHR);
  }
}

}  // namespace fp::vk
