#include "vulkan/rewrite/changed_pipeline.h"

#include "vulkan/interpret/bindings.h"
#include "vulkan/rewrite/solid_shader.h"

namespace fp::vk::editing {
namespace {

using edit::Verb;

// By the locations that a fragment shader writes them at.
std::map<uint32_t, VkFormat> target_formats(const Action& draw) {
  std::map<uint32_t, VkFormat> formats;
  if (!draw.pass()) return formats;
  std::span<const uint32_t> locations;
  for (const Object* part : draw.pipeline()->parts) {
    if (const auto* moved = find_in<VkRenderingAttachmentLocationInfo>(part->any_info()))
      locations = items(moved->pColorAttachmentLocations, moved->colorAttachmentCount);
  }
  for (uint32_t slot = 0; const Access& target : colour_targets(*draw.pass())) {
    const uint32_t location = slot < locations.size() ? locations[slot] : slot;
    if (target && location != VK_ATTACHMENT_UNUSED) formats[location] = target.format;
    ++slot;
  }
  return formats;
}

bool can_shade_fragments(const Action& action) {
  return action.kind == ActionKind::Draw &&
         (!action.pipeline()->fixed.raster.rasterizerDiscardEnable ||
          action.pipeline()->is_dynamic(VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE));
}

// False if the rule does nothing to this call.
bool add_change(const Action& action, const Edit& edit, PipelineChange& change) {
  const auto state = [&]() -> StateEdit& {
    return change.state ? *change.state : change.state.emplace(action);
  };
  if (edit.rule.verb == Verb::Replace) {
    const Stage stage = edit.shader.stage;
    if (stage == Stage::Pixel ? !can_shade_fragments(action) : !action.pipeline()->shader(stage))
      return false;
    change.shaders[stage] = edit.shader;
    return true;
  }
  if (action.kind != ActionKind::Draw) return false;
  if (edit.rule.verb == Verb::State) {
    state().apply(edit.rule.state);
    return true;
  }
  const std::map<uint32_t, VkFormat> formats = target_formats(action);
  if (formats.empty() || !can_shade_fragments(action)) return false;
  Bytes solid = solid_shader(edit.rule.colour, formats);
  const Hash hash = hash_bytes(solid);
  change.shaders[Stage::Pixel] = {Stage::Pixel, "main",
                                  std::make_shared<Code>(hash, std::move(solid))};
  state().write_plainly();
  return true;
}

}  // namespace

ChangedPipeline change_pipeline(const RuleSite& site, std::span<const uint32_t> selected,
                                Variants& variants, CallEdits& calls) {
  const Action& action = site.action;
  ChangedPipeline result{.pipeline = action.bind_point().pipeline};
  uint32_t blamed = selected[0];
  try {
    PipelineChange change;
    std::map<Stage, uint32_t> replacers;
    for (const uint32_t rule : selected) {
      const Edit& each = site.edits[blamed = rule];
      if (each.rule.verb == Verb::Set || !add_change(action, each, change)) continue;
      result.applied.push_back(rule);
      if (each.rule.verb == Verb::Replace) replacers[each.shader.stage] = rule;
    }
    if (!result.applied.empty()) result.pipeline = &variants.of(*result.pipeline, change);
    for (const auto [stage, rule] : replacers) {
      blamed = rule;
      const Shader* const shader = result.pipeline->facts<Pipeline>().shader(stage);
      if (!shader) bad_input("no part of the pipeline can take a {}", stage_words(stage));
      require_reached(*shader, action, site.unreached);
      result.shows_order |= shader->info.order_dependent;
    }
    if (change.state) change.state->set_dynamic(calls);
    return result;
  } catch (const Error& error) {
    site.edits[blamed].rule.refuse(site.place + error.what());
  }
}

}  // namespace fp::vk::editing
