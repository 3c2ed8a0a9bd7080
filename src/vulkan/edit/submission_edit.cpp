#include "vulkan/edit/submission_edit.h"

#include "vulkan/edit/added_calls.h"
#include "vulkan/edit/constant_edit.h"
#include "vulkan/edit/marked_writes.h"
#include "vulkan/edit/solid_shader.h"
#include "vulkan/interpret/interpreter.h"

namespace fp::vk::editing {
namespace {

using edit::Verb;

template <class Call>
void zero_count(const api::Call& any, uint32_t Call::* count) {
  for (Call& each : changeable(any.as<Call>())) each.*count = 0;
}

// It stays an event, which does nothing.
Bytes idle_call(const Action& action) {
  using namespace call;
  if (action.call.as<CmdDispatchIndirect>()) return encoded(CmdDispatch{});
  if (!action.runs_shaders()) {
    const std::string name = text("Skipped {}", api::call_name(action.call.id));
    const VkDebugUtilsLabelEXT label{.sType = kTagOf<VkDebugUtilsLabelEXT>,
                                     .pLabelName = name.c_str()};
    return encoded(CmdInsertDebugUtilsLabelEXT{&label});
  }
  return changed_call(action.call.bytes, [](const api::Call& any) {
    [&](auto... counts) {
      (zero_count(any, counts), ...);
    }(&CmdDraw::instanceCount, &CmdDrawIndexed::instanceCount, &CmdDrawMultiEXT::instanceCount,
      &CmdDrawMultiIndexedEXT::instanceCount, &CmdDrawIndirectByteCountEXT::instanceCount,
      &CmdDrawIndirect::drawCount, &CmdDrawIndexedIndirect::drawCount,
      &CmdDrawMeshTasksIndirectEXT::drawCount, &CmdDrawIndirectCount::maxDrawCount,
      &CmdDrawIndexedIndirectCount::maxDrawCount, &CmdDrawMeshTasksIndirectCountEXT::maxDrawCount,
      &CmdDrawMeshTasksEXT::groupCountX, &CmdDispatch::groupCountX, &CmdDispatchBase::groupCountX);
  });
}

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

class SubmissionEdit : private EditContext {
 public:
  SubmissionEdit(Step& step, const EditContext& context)
      : EditContext(context),
        step_(step),
        plan_(step.as<step::Submission>()->plan),
        constants_(tape_, added) {}

  void run() {
    std::span<Copy> copies = plan_.copies;
    interpret(step_.as<step::Submission>()->calls, added.objects, [&](const Action& action) {
      is_edited_ = shows_order_ = false;
      visit(action);
      edited_.see(action, is_edited_, added.objects);
      ordered_.see(action, shows_order_, added.objects);
      for (; !copies.empty() && copies[0].place.call <= action.number; copies = copies.subspan(1)) {
        Copy& copy = copies[0];
        if (!is_checkpoint(copy.kind) || copy.kind == CopyKind::Input) continue;
        if (edited_.take(copy.region)) effects.checkpoints.insert(copy.id);
        copy.order_dependent |= ordered_.take(copy.region);
      }
    });
    constants_.finish();
    tape_.apply(step_, added.objects);
  }

 private:
  // What the edited calls have bound at one bind point.
  struct BoundPipeline {
    const Object* pipeline = nullptr;
    uint32_t by = kNoCall;  // The program's call.
  };

  void visit(const Action& action) {
    const auto selected = edits.by_event.find(step_.event_of(action.number));
    std::span<const uint32_t> rules;
    if (selected != edits.by_event.end() && !plan_.skips(action.number)) rules = selected->second;
    if (std::ranges::any_of(
            rules, [&](uint32_t rule) { return edits.all[rule].rule.verb == Verb::Skip; })) {
      tape_.replace(action.number, idle_call(action));
      for (const uint32_t rule : std::exchange(rules, {})) note_edit(rule);
    }
    if (!action.runs_shaders() || !action.pipeline()) return;
    const Object* const own = action.bind_point().pipeline;
    bind_pipeline(action, rules.empty() ? *own : apply_rules(action, rules));
  }

  void note_edit(uint32_t rule) {
    ++effects.events_by_rule[rule];
    is_edited_ = true;
  }

  // Gives the pipeline that the call is to run.
  const Object& apply_rules(const Action& action, std::span<const uint32_t> rules) {
    uint32_t blamed = rules[0];
    try {
      PipelineChange change;
      std::map<Stage, uint32_t> replacers;
      for (const uint32_t rule : rules) {
        const Edit& edit = edits.all[blamed = rule];
        if (edit.rule.verb == Verb::Set || !change_pipeline(action, edit, change)) continue;
        note_edit(rule);
        if (edit.rule.verb == Verb::Replace) replacers[edit.shader.stage] = rule;
      }
      const Object& variant = is_edited_ ? variants.of(*action.bind_point().pipeline, change)
                                         : *action.bind_point().pipeline;
      const Pipeline& pipeline = variant.facts<Pipeline>();
      for (const auto [stage, rule] : replacers) {
        blamed = rule;
        const Shader* const shader = pipeline.shader(stage);
        if (!shader) bad_input("no part of the pipeline can take a {}", stage_words(stage));
        require_captured(*shader, action);
        shows_order_ |= shader->info.order_dependent;
      }
      if (change.state) change.state->set_dynamic(tape_);

      // Constants go last, since a replaced shader may name them in its own way.
      ConstantChanges constants;
      for (const uint32_t rule : rules) {
        if (edits.all[rule].rule.verb == Verb::Set && add_words(blamed = rule, pipeline, constants))
          note_edit(rule);
      }
      constants_.apply(action, pipeline, constants);
      return variant;
    } catch (const Error& error) {
      edits.all[blamed].rule.refuse(
          text("at event {}, {}", step_.event_of(action.number), error.what()));
    }
  }

  // False if the rule does nothing to this call.
  static bool change_pipeline(const Action& action, const Edit& edit, PipelineChange& change) {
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

  bool add_words(uint32_t rule, const Pipeline& pipeline, ConstantChanges& constants) const {
    bool found = false;
    for (const auto& shader : pipeline.shaders) {
      const std::optional<edit::ConstantWords>& set = edits.words_of(rule, *shader);
      if (!set) continue;
      for (const auto [offset, word] : set->words)
        constants[{set->space, set->slot}][offset] = word;
      found = true;
    }
    return found;
  }

  // The program's own call is rewritten if no other has used it, so that events keep their ids.
  void bind_pipeline(const Action& action, const Object& wanted) {
    const bool computes = action.kind == ActionKind::Dispatch;
    const BindPoint& own = action.bind_point();
    BoundPipeline& bound = bound_[computes];
    const bool is_unused = std::exchange(bound.by, own.pipeline_by) != own.pipeline_by;
    if (is_unused) bound.pipeline = own.pipeline;
    if (std::exchange(bound.pipeline, &wanted) == &wanted) return;
    if (!is_unused && action.state.scope.streams) {
      bad_input(
          "event {} would need another pipeline while transform feedback is active; give the rule "
          "all draws of its pipeline, or none",
          step_.event_of(action.number));
    }
    Bytes bind = encoded(call::CmdBindPipeline{
        computes ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS,
        id_handle<VkPipeline>(wanted.id)});
    is_unused ? tape_.replace(own.pipeline_by, std::move(bind))
              : tape_.insert_before(action.number, std::move(bind));
  }

  Step& step_;
  Plan& plan_;
  TapeEdit tape_;
  ConstantEdit constants_;
  std::array<BoundPipeline, 2> bound_;  // For draws and for dispatches.
  MarkedWrites edited_, ordered_;

  // Of the call at hand.
  bool is_edited_ = false;
  bool shows_order_ = false;
};

}  // namespace

void edit_submission(Step& submission, const EditContext& context) {
  SubmissionEdit(submission, context).run();
}

}  // namespace fp::vk::editing
