#include "vulkan/check/dependencies.h"

#include "vulkan/plan/known_contents.h"

namespace fp::vk::checking {
namespace {

const VkAccessFlags2 kWrites =
    VK_ACCESS_2_MEMORY_WRITE_BIT | VK_ACCESS_2_SHADER_WRITE_BIT |
    VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT |
    VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT | VK_ACCESS_2_TRANSFER_WRITE_BIT |
    VK_ACCESS_2_TRANSFORM_FEEDBACK_WRITE_BIT_EXT |
    VK_ACCESS_2_TRANSFORM_FEEDBACK_COUNTER_WRITE_BIT_EXT;

Barrier barrier_with_masks(const auto& given) {
  if constexpr (requires { given.srcSubpass, given.pNext; }) {
    if (const auto* newer = find_in<VkMemoryBarrier2>(given.pNext))
      return barrier_with_masks(*newer);
  }
  return {.stages_before = given.srcStageMask,
          .stages_after = given.dstStageMask,
          .access_before = given.srcAccessMask,
          .access_after = given.dstAccessMask};
}

}  // namespace

std::vector<Span> spans_of(const Access& access) {
  const Object& resource = *access.resource;
  if (resource.is_buffer()) {
    const auto [memory, range] = memory_range(resource, access.bytes);
    return {{memory->id, range}};
  }
  std::vector<Span> all;
  image_of(resource).for_each(access.part, [&](uint32_t index) {
    if (all.empty() || all.back().range.end != index) all.push_back({resource.id, {index, index}});
    ++all.back().range.end;
  });
  return all;
}

void Dependencies::add(const Barrier& barrier, int64_t last_event) {
  // A change of layout reads and writes, so what came before it is in memory.
  Dependency made{.before = with_earlier(barrier.stages_before),
                  .after = with_later(barrier.stages_after),
                  .flushes = (barrier.access_before & kWrites) != 0 || barrier.changes_layout(),
                  .shows = barrier.access_after != 0,
                  .last_event = last_event};
  if (const std::vector<Span> spans = barrier.what ? spans_of(barrier.what) : std::vector<Span>();
      !spans.empty())
    made.span = {spans[0].owner, {spans.front().range.first, spans.back().range.end}};
  all_.push_back(made);
}

void Dependencies::add_of_pass(const RenderPass& pass, auto is_wanted) {
  const auto add_all = [&](const auto* info) {
    if (!info) return;
    for (const auto& each : items(info->pDependencies, info->dependencyCount)) {
      if (is_wanted(each.srcSubpass, each.dstSubpass)) add(barrier_with_masks(each));
    }
  };
  if (!pass.object) return;
  add_all(pass.object->as<VkRenderPassCreateInfo>());
  add_all(pass.object->as<VkRenderPassCreateInfo2>());
}

void Dependencies::add_before(const Action& action, int64_t event) {
  const CallId id = action.call.id;
  if (id == CallId::CmdSetEvent || id == CallId::CmdSetEvent2) last_set_ = event;
  if (action.kind == ActionKind::BeginPass)
    add_of_pass(*action.pass(),
                [](uint32_t from, uint32_t) { return from == VK_SUBPASS_EXTERNAL; });
  if (action.kind != ActionKind::Barrier) return;
  // The CPU may have waited for anything before it set the event.
  if (action.waits_for_host) {
    add({.stages_before = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
         .stages_after = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
         .access_before = kWrites,
         .access_after = kWrites});
  }
  for (const Barrier& each : action.barriers) add(each, action.uses_event ? last_set_ : INT64_MAX);
}

void Dependencies::add_after(const Action& action) {
  const RenderPass* const pass = action.kind == ActionKind::EndPass ? action.pass() : nullptr;
  if (!pass || !pass->object) return;
  const uint32_t next = action.ends_pass ? VK_SUBPASS_EXTERNAL : pass->subpass;
  add_of_pass(*pass, [&](uint32_t from, uint32_t to) {
    return to == next && from != to && from != VK_SUBPASS_EXTERNAL;
  });
  if (!action.ends_pass) return;
  // The dependency that Vulkan adds where the program gives none.
  for (const Attachment& attachment : pass->attachments) {
    const Access whole = view_access(attachment.view, Role::Target);
    if (!whole) continue;
    add({.what = whole,
         .stages_before = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
         .access_before = kWrites});
  }
}

bool Dependencies::orders(const Span& used, Stages stages, int64_t event, bool writes, Stages later,
                          Reach& reach) const {
  const Stages& reached = writes ? reach.seeing : reach.waiting;
  for (; (reached & later) == 0 && reach.next < all_.size(); ++reach.next) {
    const Dependency& each = all_[reach.next];
    if (event > each.last_event || (each.before & (stages | reach.waiting)) == 0) continue;
    reach.waiting |= each.after;
    const auto& [owner, range] = each.span;
    if (owner != ObjectId::None &&
        (owner != used.owner || range.first >= used.range.end || range.end <= used.range.first))
      continue;
    reach.is_flushed |= each.flushes;
    if (reach.is_flushed && each.shows) reach.seeing |= each.after;
  }
  return (reached & later) != 0;
}

}  // namespace fp::vk::checking
