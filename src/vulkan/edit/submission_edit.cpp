#include "vulkan/edit/submission_edit.h"

#include "vulkan/edit/constant_edit.h"
#include "vulkan/edit/marked_writes.h"
#include "vulkan/interpret/interpreter.h"
#include "vulkan/rewrite/added_calls.h"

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
    const RuleSite site{.action = action,
                        .edits = edits.all,
                        .place = text("at event {}, ", step_.event_of(action.number)),
                        .unreached = "the capture lacks since the program's shaders do not"};
    const ChangedPipeline changed = change_pipeline(site, rules, variants, tape_);
    for (const uint32_t rule : changed.applied) note_edit(rule);
    shows_order_ |= changed.shows_order;
    const Pipeline& pipeline = changed.pipeline->facts<Pipeline>();
    uint32_t blamed = rules.back();
    try {
      // Constants go last, since a replaced shader may name them in its own way.
      ConstantChanges constants;
      for (const uint32_t rule : rules) {
        if (edits.all[rule].rule.verb == Verb::Set && add_words(blamed = rule, pipeline, constants))
          note_edit(rule);
      }
      constants_.apply(action, pipeline, constants);
      return *changed.pipeline;
    } catch (const Error& error) {
      edits.all[blamed].rule.refuse(site.place + error.what());
    }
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

  void bind_pipeline(const Action& action, const Object& wanted) {
    if (binder_.bind(action, wanted, tape_)) return;
    bad_input(
        "event {} would need another pipeline while transform feedback is active; give the rule "
        "all draws of its pipeline, or none",
        step_.event_of(action.number));
  }

  Step& step_;
  Plan& plan_;
  TapeEdit tape_;
  ConstantEdit constants_;
  PipelineBinder binder_;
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
