#include "vulkan/cut/kept_objects.h"

#include "vulkan/edit/reached.h"
#include "vulkan/interpret/interpreter.h"
#include "vulkan/rewrite/added_calls.h"

namespace fp::vk::cutting {
namespace {

// It goes on from what the attachments hold at that subpass, so it clears nothing, and does not
// repeat the resolves of the subpasses before.
AttachmentLayouts reopen_at(uint32_t subpass, const auto& info) {
  for (auto& each : changeable(info.pAttachments, info.attachmentCount))
    each.loadOp = each.stencilLoadOp = VK_ATTACHMENT_LOAD_OP_LOAD;
  for (auto& each : changeable(info.pSubpasses, std::min(info.subpassCount, subpass))) {
    each.pResolveAttachments = nullptr;
    if constexpr (requires { each.pNext; }) {
      for (auto& depth : changeable(find_in<VkSubpassDescriptionDepthStencilResolve>(each.pNext)))
        depth.pDepthStencilResolveAttachment = nullptr;
    }
  }
  return load_and_store(info);
}

class ObjectKeeper : private api::Translator {
 public:
  ObjectKeeper(StepSource& source, const SurveyedSteps& survey, const Choice& choice)
      : source_(source), survey_(survey), choice_(choice), objects_(source) {}

  KeptObjects run() {
    if (survey_.reopened) reopened_ = survey_.reopened->object.get();
    for_each_surveyed(source_, survey_, objects_, [&](const Step& step, uint32_t number) {
      const auto* const created = step.as<step::Created>();
      if (created && objects_.find(created->id)->type == VK_OBJECT_TYPE_DEVICE)
        keep(objects_.find(created->id));
      if (step.as<step::Submission>() && keeps_any(number, choice_))
        see(*step.as<step::Submission>(), number);
    });
    for (const ObjectId id : choice_.resources) keep(survey_.objects.at(id).get());
    return std::move(result_);
  }

 private:
  void see(const step::Submission& submission, uint32_t number) {
    keep(objects_.find(submission.queue));
    std::set<std::pair<const Object*, const SetBinding*>> seen;
    interpret(submission.calls, objects_, [&](const Action& action) {
      if (!is_kept({number, action.number}, survey_, choice_)) return;
      api::Arena arena;
      ByteReader in(action.call.bytes);
      api::decode(in, arena, *this);
      if (editing::is_conditional(action)) keep(action.state.scope.predicate.buffer);
      if (!action.runs_shaders()) return;
      for_each_bound(action, objects_, [&](const Bound& bound) {
        if (bound.set && bound.set->set && seen.emplace(bound.set->set, bound.binding).second)
          keep_binding(bound, result_.descriptors[number][bound.set->set->id]);
      });
    });
  }

  // All of it, since an array must be valid even where the shader declares a shorter one.
  void keep_binding(Bound bound, step::Descriptors& changes) {
    const Object& set = *bound.set->set;
    changes.set = set.id;
    if (bound.binding->is_inline()) changes.bytes = set.contents.bytes;
    bound.descriptors = set.contents.slots_of(*bound.binding);
    for (uint32_t element = 0; element < bound.descriptors.size(); ++element) {
      Descriptor stored = bound.descriptors[element];
      if (!stored.is_written() || (stored.target && !bound.access(element))) continue;
      for (uint64_t* named : {&stored.target, &stored.sampler}) {
        keep(object_of(*named));
        if (*named) *named = std::to_underlying(object_of(*named)->id);
      }
      const uint32_t index = bound.binding->first + element;
      if (std::exchange(given_[{set.id, index}], stored) != stored)
        changes.slots.push_back({index, stored});
    }
  }

  uint64_t handle(VkObjectType type, uint64_t stored) override {
    keep(object_of(objects_.handle(type, stored)));
    return 0;
  }

  // A pipeline or a framebuffer that was made for a render pass like the reopened one may not suit
  // what that has become, so it is made for that very one.
  const Object& stand_in(const Object& object) const {
    return reopened_ && object.type == VK_OBJECT_TYPE_RENDER_PASS ? *reopened_ : object;
  }

  void keep(const Object* named) {
    if (!named || !result_.ids.insert(stand_in(*named).id).second) return;
    const Object& object = stand_in(*named);
    for (const ObjectPtr& needed : object.needs) keep(needed.get());
    keep(object.place.memory.get());
    step::Created created = created_step(object);
    const auto change = [&](VkBaseOutStructure& info) {
      if (&object != reopened_) return;
      const uint32_t subpass = survey_.reopened->subpass;
      result_.reopened_layouts =
          info.sType == kTagOf<VkRenderPassCreateInfo>
              ? reopen_at(subpass, reinterpret_cast<VkRenderPassCreateInfo&>(info))
              : reopen_at(subpass, reinterpret_cast<VkRenderPassCreateInfo2&>(info));
    };
    const bool names_a_pass =
        std::ranges::contains(object.needs, VK_OBJECT_TYPE_RENDER_PASS, &Object::type);
    if (reopened_ && (&object == reopened_ || names_a_pass)) {
      created.info = editing::changed_info(
          object, [&](const Object& needed) { return stand_in(needed).id; }, change);
    }
    result_.steps.emplace_back(std::move(created));
    if (!object.name.empty()) result_.steps.emplace_back(steps::Name{object.id, object.name});
  }

  StepSource& source_;
  const SurveyedSteps& survey_;
  const Choice& choice_;
  StoredObjects objects_;
  const Object* reopened_ = nullptr;
  std::map<std::pair<ObjectId, uint32_t>, Descriptor> given_;  // By set and slot.
  KeptObjects result_;
};

}  // namespace

KeptObjects kept_objects(StepSource& source, const SurveyedSteps& survey, const Choice& choice) {
  return ObjectKeeper(source, survey, choice).run();
}

void for_each_surveyed(StepSource& source, const SurveyedSteps& survey, StoredObjects& objects,
                       const std::function<void(const Step&, uint32_t)>& take) {
  source.rewind();
  for (uint32_t number = 0; number <= survey.last.step; ++number) {
    const Step step = source.next().value();
    if (number < survey.start) continue;
    objects.follow(step.body);
    take(step, number);
  }
}

bool is_kept(Position call, const SurveyedSteps& survey, const Choice& choice) {
  return choice.calls.contains(call) ||
         (survey.reopened && call == Position{survey.last.step, survey.reopened->begun_by});
}

bool keeps_any(uint32_t step, const Choice& choice) {
  return choice.calls.lower_bound({step, 0}) != choice.calls.lower_bound({step + 1, 0});
}

}  // namespace fp::vk::cutting
