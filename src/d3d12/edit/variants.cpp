#include "d3d12/edit/variants.h"

#include <algorithm>

#include "d3d12/api/calls.h"
#include "d3d12/edit/pipeline_edit.h"
#include "d3d12/edit/prints.h"
#include "d3d12/edit/solid_shader.h"
#include "d3d12/interpret/direct_calls.h"
#include "d3d12/interpret/reach.h"
#include "d3d12/shader/reflection.h"
#include "rules/constant_words.h"

namespace fp::edit {
namespace {

bool are_constants(const RootParameter& parameter) {
  return parameter.type == D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS;
}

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

// What feeds one binding of a stage.
std::vector<Reach> feeds_of(Stage stage, const ShaderBinding& binding,
                            const RootSignature& signature) {
  const auto shader = std::make_shared<PipelineShader>(Hash{}, ShaderInfo{stage, {binding}});
  return reach_of({{shader}}, signature);
}

bool covers(const Reach& outer, const Reach& inner) {
  return outer.source == inner.source && outer.parameter == inner.parameter &&
         outer.type == inner.type && outer.offset <= inner.offset &&
         uint64_t{inner.offset} + inner.count <= uint64_t{outer.offset} + outer.count;
}

bool is_for_prints(const ShaderBinding& binding) {
  const bool uav = binding.type == D3D12_DESCRIPTOR_RANGE_TYPE_UAV;
  if (binding.space != kPrintSpace) return false;
  if (binding.first == (uav ? kPrintRecordsSlot : kPrintWindowSlot)) return true;
  bad_input(
      "register space {} is for prints, and Wine's compiler puts any RWByteAddressBuffer there; "
      "compile the shader with another, and name the bytecode",
      kPrintSpace);
}

std::string register_name(const ShaderBinding& binding) {
  // In the order of D3D12_DESCRIPTOR_RANGE_TYPE.
  return text("{}{} of space {}", std::string_view("tubs").at(binding.type), binding.first,
              binding.space);
}

// A capture has only the descriptors and contents that the program's own shaders could reach.
void require_captured(const ShaderInfo& shader, const PipelineInfo& original,
                      const RootSignature& signature) {
  const std::vector<Reach> captured = reach_of(original, signature);
  for (const ShaderBinding& binding : shader.bindings) {
    if (is_for_prints(binding)) continue;
    const std::vector<Reach> feeds = feeds_of(shader.stage, binding, signature);
    // A sampler may be static.
    if (feeds.empty() && binding.type != D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER)
      bad_input("the shader uses {}, which the root signature lacks", register_name(binding));
    for (const Reach& feed : feeds) {
      if (are_constants(signature.parameters[feed.parameter]) ||
          std::ranges::any_of(captured, [&](const Reach& each) { return covers(each, feed); })) {
        continue;
      }
      bad_input("the shader uses {}, which the capture lacks since the program's shaders do not",
                register_name(binding));
    }
  }
}

const Bytes& bytecode_of(const std::variant<Bytes, HlslSource>& shader, const Edits& edits,
                         const Dialect& dialect) {
  const auto* source = std::get_if<HlslSource>(&shader);
  return source ? edits.compiled(*source, dialect) : std::get<Bytes>(shader);
}

template <class Call>
Call decoded(ByteView bytes, api::Arena& arena) {
  api::Translator untranslated;
  ByteReader in(bytes);
  const Call* call = api::decode(in, arena, untranslated).as<Call>();
  if (!call) bad_input("the capture is damaged: a signature is another kind of object");
  return *call;
}

}  // namespace

struct Variants::Draft {
  PipelineEdit pipeline;
  const PipelineInfo& original;
  const RootSignature& signature;
  std::map<Stage, std::shared_ptr<const PipelineShader>> shaders;
  std::map<Stage, ThreadWindow> printing;
  std::vector<AddedView> views;
  Variant variant;
  bool changed = false;

  uint32_t add(const AddedView& view) {
    views.push_back(view);
    return signature.parameters.size() + views.size() - 1;
  }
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
  Draft draft{PipelineEdit(call_of(pipeline), shaders_), *original,
              parameters ? *parameters : none};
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
      if (apply(edits_.all[index], draft)) variant.applied.push_back(index);
    }
    if (!draft.printing.empty()) {
      if (draft.printing.size() > 1) bad_input("only one shader of a draw can print");
      variant.prints = draft.printing.begin()->second;
      variant.print_parameter =
          draft.add({D3D12_ROOT_PARAMETER_TYPE_CBV, kPrintWindowSlot, kPrintSpace});
      draft.add({D3D12_ROOT_PARAMETER_TYPE_UAV, kPrintRecordsSlot, kPrintSpace});
    }
    if (draft.pipeline.mixes_dxbc_and_dxil()) {
      bad_input(
          "pipeline {} would mix DXBC and DXIL, which runtimes refuse; replace its shader with "
          "HLSL, or with bytecode from the compiler that made the others",
          std::to_underlying(pipeline));
    }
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

bool Variants::apply(const Edit& edit, Draft& draft) {
  const Rule& rule = edit.rule;
  if (rule.verb == Verb::Set) return patch(rule, draft);
  if (rule.verb == Verb::State) {
    draft.pipeline.set_state(rule.state);
  } else if (rule.verb == Verb::Solid) {
    const std::vector<DXGI_FORMAT> targets = draft.pipeline.targets();
    if (targets.empty()) return false;
    const Dialect dialect = draft.pipeline.dialect();
    const auto solid = solid_shader(rule.colour, targets, !dialect.dxil_model.empty());
    replace(rule, Stage::Pixel, bytecode_of(solid, edits_, dialect), draft);
    draft.pipeline.write_plainly();
  } else {
    const bool adds_pixel_shader =
        edit.stage == Stage::Pixel && !draft.pipeline.has_shader(Stage::Compute);
    if (!draft.pipeline.has_shader(edit.stage) && !adds_pixel_shader) return false;
    replace(rule, edit.stage, bytecode_of(edit.shader, edits_, draft.pipeline.dialect()), draft);
  }
  return draft.changed = true;
}

void Variants::replace(const Rule& rule, Stage stage, const Bytes& bytecode, Draft& draft) {
  const Hash hash = hash_bytes(bytecode);
  const auto shader = std::make_shared<PipelineShader>(hash, read_shader(bytecode));
  require_captured(shader->info, draft.original, draft.signature);
  draft.pipeline.set_shader(stage, additions_.shaders.try_emplace(hash, bytecode).first->second);
  draft.shaders[stage] = shader;
  draft.variant.order_dependent |= shader->info.order_dependent;
  draft.printing.erase(stage);
  if (std::ranges::any_of(shader->info.bindings, is_for_prints))
    draft.printing[stage] = rule.replacement.threads;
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
      if (are_constants(parameter)) patch->size = parameter.constant_count * sizeof(uint32_t);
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
  api::Arena arena;
  const auto call = decoded<api::device::CreateRootSignature>(call_of(original), arena);
  const Bytes blob =
      with_root_views(view_bytes(call.pBlobWithRootSignature, call.blobLengthInBytes), views);
  return create(
      encoded_call(api::device::CreateRootSignature{call.nodeMask, blob.data(), blob.size()}));
}

ObjectId Variants::command_signature(ObjectId original, ObjectId root_signature) {
  api::Arena arena;
  auto call = decoded<api::device::CreateCommandSignature>(call_of(original), arena);
  if (!call.pRootSignature) return original;
  call.pRootSignature = api::pointer_for<ID3D12RootSignature>(root_signature);
  return create(encoded_call(call));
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
