#include "d3d12/record/live_variants.h"

#include "d3d12/record/learnt.h"
#include "d3d12/record/live_work.h"
#include "d3d12/record/registry.h"
#include "d3d12/rewrite/pipeline_draft.h"

namespace fp::record {
namespace {

ObjectPtr recorded_object(ObjectId id, std::string_view what) {
  ObjectPtr object = registry().find(id);
  const Creation* const made = object ? object->as<Creation>() : nullptr;
  if (!made || made->call.empty()) bad_input("it selects a call whose {} is not known", what);
  return object;
}

}  // namespace

LiveVariants::Prepared::Prepared(const live::RuleSet& rules) {
  for (const auto& [rule, shader] : rules.entries()) {
    try {
      edits.push_back(edit::edit_of(rule, shader, /*draws=*/true));
    } catch (const Error& error) {
      rule.refuse(error.what());
    }
  }
}

LiveVariants::LiveVariants(std::shared_ptr<live::RuleSet> rules, live::LiveRules& source)
    : rules_(std::move(rules)), prepared_(rules_->prepared<Prepared>()) {
  for (edit::Edit& each : prepared_.edits) {
    if (auto* hlsl = std::get_if<edit::HlslSource>(&each.shader))
      hlsl->includes = std::bind_front(&live::LiveRules::watch, &source);
  }
}

LiveVariant& LiveVariants::of(ObjectId pipeline, ObjectId signature,
                              const std::vector<uint32_t>& selected) {
  OfPipeline& known = pipelines_[pipeline];
  const std::pair key(signature, selected);
  if (const auto found = known.variants.find(key); found != known.variants.end())
    return found->second;
  if (!known.original) known.original = registry().find(pipeline);
  return known.variants[key] =
             known.original ? make(*known.original, signature, selected) : LiveVariant{};
}

LiveVariant LiveVariants::make(Object& pipeline, ObjectId signature,
                               const std::vector<uint32_t>& selected) {
  const edit::Rule* rule = &prepared_.edits[selected[0]].rule;
  try {
    const std::optional<PipelineInfo>& original = learnt_of(pipeline).pipeline;
    if (!original) bad_input("it selects a call whose pipeline is not known");
    const Creation& made = *pipeline.as<Creation>();
    const ObjectPtr root =
        signature == ObjectId::None ? nullptr : recorded_object(signature, "root signature");
    const RootSignature none;
    const std::optional<RootSignature> parameters =
        root ? learnt_of(*root).root_signature : std::nullopt;
    std::map<Hash, Bytes> brought;
    edit::PipelineDraft draft{
        .pipeline =
            edit::PipelineEdit(made.call, [&](Hash hash) { return shader_of(made, hash)->bytes; }),
        .original = *original,
        .signature = parameters ? *parameters : none,
        .compile = std::bind_front(&edit::CompiledShaders::of, &prepared_.compiled),
        .brought = brought,
        .unreached = "which the program may not have bound, since its own shaders do not"};
    LiveVariant variant;
    std::map<Stage, const edit::Rule*> replacers;
    for (const uint32_t index : selected) {
      const edit::Edit& each = prepared_.edits[index];
      rule = &each.rule;
      if (!draft.apply(each)) continue;
      variant.applied.push_back(index);
      if (rule->verb == edit::Verb::Replace) replacers[each.stage] = rule;
    }
    if (!draft.changed) return variant;
    draft.finish("the pipeline");
    if (draft.prints) {
      variant.printer = rule = replacers.at(draft.printing.begin()->first);
      if (!root) bad_input("a call that has no root signature cannot print");
      variant.print_parameter = draft.print_parameter;
      variant.signature = OwnObject::make<ID3D12RootSignature>(
          pipeline.device, edit::extended_signature_call(root->as<Creation>()->call, draft.views));
    }
    if (root)
      draft.pipeline.set_root_signature(draft.prints ? variant.signature->object().id : signature);
    variant.pipeline = OwnObject::make<ID3D12PipelineState>(
        pipeline.device, draft.pipeline.encoded(), brought, &pipeline);
    return variant;
  } catch (const Error& error) {
    rule->refuse(error.what());
  }
}

const OwnObjectPtr& LiveVariants::command_signature(LiveVariant& variant, ObjectId original) {
  const auto [known, is_new] = variant.command_signatures.try_emplace(original);
  if (!is_new) return known->second;
  try {
    const ObjectPtr object = recorded_object(original, "command signature");
    if (auto call = edit::command_signature_call(object->as<Creation>()->call,
                                                 variant.signature->object().id))
      known->second = OwnObject::make<ID3D12CommandSignature>(object->device, std::move(*call));
  } catch (const Error& error) {
    variant.printer->refuse(error.what());
  }
  return known->second;
}

void LiveVariants::forget_the_dead() {
  std::erase_if(pipelines_, [](const auto& entry) {
    return !entry.second.original || is_destroyed(*entry.second.original);
  });
}

}  // namespace fp::record
