// The calls that begin, go through and end a render pass.
#include "vulkan/interpret/meanings.h"

namespace fp::vk::call {
namespace {

// `layouts` gives a plane's old and new one, which may be the same.
void add_transitions(const RenderPass& pass, Action& action, auto layouts) {
  if (!pass.object) return;
  for (const Attachment& attachment : pass.attachments) {
    Access whole = view_access(attachment.view, Role::Target);
    if (!whole || whole.resource->is_buffer()) continue;
    const Image& image = image_of(*whole.resource);
    const bool has_two = image.planes == 2 && facts_of(image.info.format).has_stencil;
    for (uint32_t plane = 0; plane < (has_two ? 2 : 1); ++plane) {
      if (has_two) whole.part.planes = 1U << plane;
      const auto [before, after] = layouts(attachment.planes[plane]);
      if (before != after)
        action.barriers.push_back({.what = whole, .old_layout = before, .new_layout = after});
    }
  }
}

VkImageLayout layout_at_start(const Attachment::Plane& plane) {
  return plane.initial == VK_IMAGE_LAYOUT_UNDEFINED ? VK_IMAGE_LAYOUT_GENERAL : plane.initial;
}

void begin_pass(const auto& info, Action& action) {
  action.kind = ActionKind::BeginPass;
  ListState::Scope& scope = action.state.scope;
  const uint32_t first = scope.pass ? scope.pass->begun_by : action.number;
  const bool was_suspended = std::exchange(scope.is_suspended, false);
  RenderPass& pass = scope.pass.emplace(info, action.number);
  pass.resumes &= was_suspended;
  if (pass.resumes) return void(pass.begun_by = first);
  action.named = pass.loads();
  action.written_rects.push_back(pass.area);
  add_transitions(pass, action, [](const Attachment::Plane& plane) {
    return std::pair(plane.initial, layout_at_start(plane));
  });
}

void end_subpass(Action& action) {
  action.kind = ActionKind::EndPass;
  if (!action.pass()) return;
  action.named = action.pass()->resolves();
  action.written_rects.push_back(action.pass()->area);
}

void next_subpass(Action& action) {
  end_subpass(action);
  if (auto& pass = action.state.scope.pass; pass && pass->subpass + 1 < pass->subpasses.size())
    ++pass->subpass;
}

void end_pass(Action& action) {
  action.kind = ActionKind::EndPass;
  const RenderPass* const pass = action.pass();
  if (!pass) return;
  action.state.scope.is_suspended = pass->suspends;
  if (pass->suspends) return;
  end_subpass(action);
  action.ends_pass = true;
  add_transitions(*pass, action, [](const Attachment::Plane& plane) {
    return std::pair(layout_at_start(plane), plane.final);
  });
}

void use_counters(const auto& call, bool begins, Action& action) {
  action.kind = ActionKind::Other;
  action.state.scope.streams = begins;
  const auto all = items(call.pCounterBuffers, call.counterBufferCount);
  for (size_t i = 0; i < all.size(); ++i) {
    const Access counter = buffer_access(
        object_of(all[i]), call.pCounterBufferOffsets ? call.pCounterBufferOffsets[i] : 0, kWord,
        Role::Stream);
    add_named(action, begins ? counter : as_write(counter));
  }
}

}  // namespace

FP_MEANING(CmdBeginRenderPass) { begin_pass(*call.pRenderPassBegin, action); }
FP_MEANING(CmdBeginRenderPass2) { begin_pass(*call.pRenderPassBegin, action); }
FP_MEANING(CmdBeginRendering) { begin_pass(*call.pRenderingInfo, action); }
FP_PLAIN_MEANING(CmdNextSubpass) { next_subpass(action); }
FP_PLAIN_MEANING(CmdNextSubpass2) { next_subpass(action); }
FP_PLAIN_MEANING(CmdEndRenderPass) { end_pass(action); }
FP_PLAIN_MEANING(CmdEndRenderPass2) { end_pass(action); }
FP_PLAIN_MEANING(CmdEndRendering) { end_pass(action); }

FP_MEANING(CmdBeginTransformFeedbackEXT) { use_counters(call, true, action); }
FP_MEANING(CmdEndTransformFeedbackEXT) { use_counters(call, false, action); }

}  // namespace fp::vk::call
