#include "d3d12/edit/variants.h"

#include <algorithm>

#include "d3d12/interpret/reach.h"
#include "d3d12/shader/reflection.h"
#include "rules/constant_words.h"

namespace fp::edit {
namespace {

std::optional<ConstantWords> words_in_shader(const Constant& constant, ByteView shader) {
  return constant_words(constant, [&] { return read_reflection(shader).json; });
}

// The bytes of a constant buffer that the shader declares, or else the most that any can have.
uint32_t constant_buffer_size(ByteView shader, uint32_t slot, uint32_t space) {
  const Reflection reflection = read_reflection(shader);
  for (const NamedBinding& each : reflection.bindings) {
    if (each.type == D3D12_DESCRIPTOR_RANGE_TYPE_CBV && each.first == slot && each.space == space &&
        each.size != 0) {
      return std::min(each.size, kLargestConstants);
    }
  }
  return kLargestConstants;
}

}  // namespace

struct Variants::Draft : PipelineDraft {
  Variant variant;
};

void Variants::follow(const Step& step) {
  if (step.kind == steps::Kind::Created) {
    auto created = unpacked<steps::Created>(step.bytes);
    calls_[created.id] = std::move(created.call);
  } else if (step.kind == steps::Kind::Restart) {
    created_.clear();
    variants_.clear();
  }
}

const Variant& Variants::of(ObjectId pipeline, ObjectId signature,
                            const std::vector<uint32_t>& rules) {
  const std::tuple key{pipeline, signature, rules};
  const auto known = variants_.find(key);
  if (known != variants_.end()) return known->second;
  return variants_.emplace(key, make(pipeline, signature, rules)).first->second;
}

void Variants::require_unchanged(ObjectId state_object, bool draws, std::span<const uint32_t> rules,
                                 int64_t event) const {
  const PipelineInfo* pipeline = objects_.pipeline(state_object);
  for (const uint32_t index : rules) {
    const Edit& edit = edits_.all[index];
    const auto has_constant = [&](const auto& shader) {
      return words_in_shader(edit.rule.constant, shaders_.shader(shader->hash)).has_value();
    };
    if (edit.rule.verb == Verb::Set
            ? pipeline && std::ranges::any_of(pipeline->shaders, has_constant)
            : draws || edit.stage == Stage::Compute) {
      edit.rule.refuse(text(
          "event {} runs a state object, for which only skip works; leave it out with a selector",
          event));
    }
  }
}

Variant Variants::make(ObjectId pipeline, ObjectId signature, const std::vector<uint32_t>& rules) {
  const PipelineInfo* original = objects_.pipeline(pipeline);
  const RootSignature* parameters = objects_.root_signature(signature);
  if (!original) return {pipeline, signature};
  const RootSignature none;
  Draft draft{{.pipeline = PipelineEdit(call_of(pipeline), shaders_),
               .original = *original,
               .signature = parameters ? *parameters : none,
               .compile = std::bind_front(&Edits::compiled, &edits_),
               .brought = additions_.shaders,
               .unreached = "which the capture lacks since the program's shaders do not"}};
  draft.variant = {pipeline, signature};
  for (const auto& shader : original->shaders) {
    if (shader->readable) draft.shaders[shader->info.stage] = shader;
  }

  // Constants go last, since a replaced shader may name them in its own way.
  std::vector<uint32_t> ordered = rules;
  std::ranges::stable_partition(ordered,
                                [&](uint32_t i) { return edits_.all[i].rule.verb != Verb::Set; });
  const Rule* rule = nullptr;
  Variant& variant = draft.variant;
  try {
    for (const uint32_t index : ordered) {
      rule = &edits_.all[index].rule;
      if (rule->verb == Verb::Set ? patch(*rule, draft) : draft.apply(edits_.all[index]))
        variant.applied.push_back(index);
    }
    draft.finish(text("pipeline {}", std::to_underlying(pipeline)));
    variant.prints = draft.prints;
    variant.print_parameter = draft.print_parameter;
    variant.order_dependent = draft.order_dependent;
    if (!draft.views.empty()) variant.signature = extended_signature(signature, draft.views);
  } catch (const Error& error) {
    if (!rule) throw;
    rule->refuse(error.what());
  }
  if (draft.changed || !draft.views.empty()) {
    if (variant.signature != ObjectId::None) draft.pipeline.set_root_signature(variant.signature);
    variant.pipeline = create(draft.pipeline.encoded(), objects_.name(pipeline));
  }
  return std::move(variant);
}

bool Variants::patch(const Rule& rule, Draft& draft) {
  bool found = false;
  for (const auto& [stage, shader] : draft.shaders) {
    const Bytes bytecode = shaders_.shader(shader->hash);
    const std::optional<ConstantWords> words = words_in_shader(rule.constant, bytecode);
    if (!words) continue;
    const auto binding = std::ranges::find_if(shader->info.bindings, [&](const auto& each) {
      return each.type == D3D12_DESCRIPTOR_RANGE_TYPE_CBV && each.space == words->space &&
             each.first <= words->slot && words->slot - each.first < each.count;
    });
    if (binding == shader->info.bindings.end()) continue;
    if (binding->count != 1) bad_input("a member of an array of constant buffers cannot be set");

    for (const Reach& feed : feeds_of(stage, *binding, draft.signature)) {
      const RootParameter& parameter = draft.signature.parameters[feed.parameter];
      std::vector<ConstantPatch>& patches = draft.variant.patches;
      auto patch = std::ranges::find_if(patches, [&](const ConstantPatch& each) {
        return each.parameter == feed.parameter && each.table_offset == feed.offset;
      });
      if (patch == patches.end()) {
        const uint32_t bound_as = feed.in_heap()
                                      ? draft.add({D3D12_ROOT_PARAMETER_TYPE_CBV, words->slot,
                                                   words->space, feed.parameter})
                                      : feed.parameter;
        patch = patches.insert(patch, {parameter.type, feed.parameter, feed.offset, bound_as});
      }
      patch->rule = &rule;
      // Another stage may read more of the buffer.
      for (const auto& [other_stage, other] : draft.shaders) {
        if (!std::ranges::any_of(other->info.bindings, [&](const ShaderBinding& each) {
              return each.type == binding->type && each.first == words->slot &&
                     each.space == words->space;
            })) {
          continue;
        }
        patch->size = std::max(patch->size, constant_buffer_size(shaders_.shader(other->hash),
                                                                 words->slot, words->space));
      }
      if (parameter.type == D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS)
        patch->size = parameter.constant_count * sizeof(uint32_t);
      for (const auto [offset, word] : words->words) {
        if (offset >= patch->size)
          bad_input("offset {} is past the {} bytes of these constants", offset, patch->size);
        patch->words[offset] = word;
      }
      found = true;
    }
  }
  return found;
}

ObjectId Variants::extended_signature(ObjectId original, std::span<const AddedView> views) {
  return create(extended_signature_call(call_of(original), views));
}

ObjectId Variants::command_signature(ObjectId original, ObjectId root_signature) {
  std::optional<Bytes> call = command_signature_call(call_of(original), root_signature);
  return call ? create(std::move(*call)) : original;
}

const Bytes& Variants::call_of(ObjectId id) const {
  const auto found = calls_.find(id);
  if (found == calls_.end()) bad_input("the capture lacks object {}", id);
  return found->second;
}

// A pipeline keeps its name, by which `diff` lines draws up.
ObjectId Variants::create(Bytes call, const std::string& name) {
  const auto [known, is_new] = created_.try_emplace({call, name});
  if (!is_new) return known->second;
  const ObjectId id = known->second = additions_.new_object();
  additions_.steps.push_back(step_of(steps::Created{id, std::move(call)}));
  if (!name.empty()) additions_.steps.push_back(step_of(steps::Name{id, name}));
  return id;
}

}  // namespace fp::edit
