#include "vulkan/check/touch.h"

#include "vulkan/interpret/bindings.h"

namespace fp::vk::checking {
namespace {

const Stages kColourStage = VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT;
const Stages kTestStages =
    VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT;

// A render pass loads and stores all of its area, whatever its draws cover.
Touch attachment_touch(const Action& action, const Access& access) {
  const bool is_colour = aspect_of(access.format, 0) == VK_IMAGE_ASPECT_COLOR_BIT;
  const bool resolves = access.role == Role::Resolve;
  return {.access = access,
          .stages = is_colour ? kColourStage : kTestStages | (resolves ? kColourStage : 0),
          .sure = surely_runs(action),
          .exact = access.writes && action.pass()->covers(access),
          .of_attachment = true};
}

Touch named_touch(const Action& action, const Access& access) {
  const bool is_buffer = access.resource->is_buffer();
  if (action.pass() && !is_buffer) return attachment_touch(action, access);
  Touch touch{.access = access};
  switch (access.role) {
    case Role::Arguments:
      touch.stages = VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT;
      touch.sure = action.state.scope.predicate.by == kNoCall && !action.indirect->count;
      touch.exact = action.indirect->most == 1;
      break;
    case Role::Predicate:
      touch.stages = VK_PIPELINE_STAGE_2_CONDITIONAL_RENDERING_BIT_EXT;
      touch.exact = true;
      break;
    case Role::Stream:
      touch.stages =
          VK_PIPELINE_STAGE_2_TRANSFORM_FEEDBACK_BIT_EXT | VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT;
      break;
    default:
      touch.stages = VK_PIPELINE_STAGE_2_TRANSFER_BIT;
      touch.exact = access.fills || std::ranges::all_of(action.named, [](const Access& each) {
                      return each.resource->is_buffer() && each.role == Role::Copy;
                    });
  }
  return touch;
}

bool changes_stencil(const VkStencilOpState& face) {
  return face.writeMask != 0 &&
         (face.failOp != VK_STENCIL_OP_KEEP || face.passOp != VK_STENCIL_OP_KEEP ||
          face.depthFailOp != VK_STENCIL_OP_KEEP);
}

void add_attachments(const Action& draw, std::vector<Touch>& out) {
  const RenderPass& pass = *draw.pass();
  const DrawState state = draw.state.draw_state();
  if (state.raster.rasterizerDiscardEnable) return;
  const Shader* const shader = draw.pipeline()->shader(Stage::Pixel);
  for (uint32_t slot = 0; const Access& target : colour_targets(pass)) {
    const bool is_written = target && shader && slot < kMostColours &&
                            state.blends[slot].colorWriteMask != 0 &&
                            (shader->info.output_locations & ~state.masked_colours) >> slot & 1;
    if (is_written) out.push_back(attachment_touch(draw, target));
    ++slot;
  }
  const VkPipelineDepthStencilStateCreateInfo& tests = state.tests;
  for (uint32_t plane = 0; plane < 2; ++plane) {
    const Subpass& subpass = pass.now();
    Access access = pass.access_to(subpass.depth, Role::Target, subpass.depth_planes & 1U << plane);
    if (!access) continue;
    const bool is_depth = aspect_of(access.format, plane) == VK_IMAGE_ASPECT_DEPTH_BIT;
    access.writes = (subpass.written_planes >> plane & 1) != 0 &&
                    (is_depth ? tests.depthWriteEnable != VK_FALSE
                              : changes_stencil(tests.front) || changes_stencil(tests.back));
    if (is_depth ? tests.depthTestEnable : tests.stencilTestEnable)
      out.push_back(attachment_touch(draw, access));
  }
}

}  // namespace

bool surely_runs(const Action& action) {
  return !action.indirect && action.state.scope.predicate.by == kNoCall;
}

void add_touches(const Action& action, std::vector<Touch>& out) {
  // A marker is written at a stage of the program's choice, and is meant to be written again.
  if (action.call.as<call::CmdWriteBufferMarkerAMD>() ||
      action.call.as<call::CmdWriteBufferMarker2AMD>())
    return;
  for (const Access& each : action.named) {
    if (each.role != Role::Announced) out.push_back(named_touch(action, each));
  }
  if (action.kind != ActionKind::Draw || action.counts.is_zero()) return;
  for_each_fixed(action, [&](const Access& each) {
    const bool is_counted = each.role == Role::Indices && action.counts.vertices;
    out.push_back({.access = each,
                   .stages = each.writes ? VK_PIPELINE_STAGE_2_TRANSFORM_FEEDBACK_BIT_EXT
                                         : VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT,
                   .sure = is_counted && surely_runs(action),
                   .exact = is_counted});
  });
  if (action.pass() && action.pipeline()) add_attachments(action, out);
}

}  // namespace fp::vk::checking
