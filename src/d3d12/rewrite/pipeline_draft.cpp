#include "d3d12/rewrite/pipeline_draft.h"

#include <algorithm>

#include "d3d12/api/calls.h"
#include "d3d12/interpret/direct_calls.h"
#include "d3d12/rewrite/prints.h"
#include "d3d12/rewrite/solid_shader.h"

namespace fp::edit {
namespace {

bool are_constants(const RootParameter& parameter) {
  return parameter.type == D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS;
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

// Only the descriptors and contents that the program's own shaders could reach are sure to be
// there.
void require_reached(const ShaderInfo& shader, const PipelineInfo& original,
                     const RootSignature& signature, std::string_view unreached) {
  const std::vector<Reach> own = reach_of(original, signature);
  for (const ShaderBinding& binding : shader.bindings) {
    if (is_for_prints(binding)) continue;
    const std::vector<Reach> feeds = feeds_of(shader.stage, binding, signature);
    // A sampler may be static.
    if (feeds.empty() && binding.type != D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER)
      bad_input("the shader uses {}, which the root signature lacks", register_name(binding));
    for (const Reach& feed : feeds) {
      if (are_constants(signature.parameters[feed.parameter]) ||
          std::ranges::any_of(own, [&](const Reach& each) { return covers(each, feed); })) {
        continue;
      }
      bad_input("the shader uses {}, {}", register_name(binding), unreached);
    }
  }
}

api::Call decoded_creation(ByteView bytes, api::Arena& arena) {
  api::Translator untranslated;
  ByteReader in(bytes);
  return api::decode(in, arena, untranslated);
}

}  // namespace

std::vector<Reach> feeds_of(Stage stage, const ShaderBinding& binding,
                            const RootSignature& signature) {
  const auto shader = std::make_shared<PipelineShader>(Hash{}, ShaderInfo{stage, {binding}});
  return reach_of({{shader}}, signature);
}

uint32_t PipelineDraft::add(const AddedView& view) {
  views.push_back(view);
  return signature.parameters.size() + views.size() - 1;
}

bool PipelineDraft::apply(const Edit& edit) {
  const Rule& rule = edit.rule;
  if (rule.verb == Verb::State) {
    pipeline.set_state(rule.state);
  } else if (rule.verb == Verb::Solid) {
    const std::vector<DXGI_FORMAT> targets = pipeline.targets();
    if (targets.empty()) return false;
    const bool is_dxil = !pipeline.dialect().dxil_model.empty();
    replace(rule, Stage::Pixel, solid_shader(rule.colour, targets, is_dxil));
    pipeline.write_plainly();
  } else {
    const bool adds_pixel_shader =
        edit.stage == Stage::Pixel && !pipeline.has_shader(Stage::Compute);
    if (!pipeline.has_shader(edit.stage) && !adds_pixel_shader) return false;
    replace(rule, edit.stage, edit.shader);
  }
  return changed = true;
}

void PipelineDraft::replace(const Rule& rule, Stage stage,
                            const std::variant<Bytes, HlslSource>& shader) {
  const auto* source = std::get_if<HlslSource>(&shader);
  const Bytes& bytecode = source ? compile(*source, pipeline.dialect()) : std::get<Bytes>(shader);
  const Hash hash = hash_bytes(bytecode);
  const auto read = std::make_shared<PipelineShader>(hash, read_shader(bytecode));
  require_reached(read->info, original, signature, unreached);
  pipeline.set_shader(stage, brought.try_emplace(hash, bytecode).first->second);
  shaders[stage] = read;
  order_dependent |= read->info.order_dependent;
  printing.erase(stage);
  if (std::ranges::any_of(read->info.bindings, is_for_prints))
    printing[stage] = rule.replacement.threads;
}

void PipelineDraft::finish(std::string_view name) {
  if (!printing.empty()) {
    if (printing.size() > 1) bad_input("only one shader of a draw can print");
    prints = printing.begin()->second;
    print_parameter = add({D3D12_ROOT_PARAMETER_TYPE_CBV, kPrintWindowSlot, kPrintSpace});
    add({D3D12_ROOT_PARAMETER_TYPE_UAV, kPrintRecordsSlot, kPrintSpace});
  }
  if (pipeline.mixes_dxbc_and_dxil()) {
    bad_input(
        "{} would mix DXBC and DXIL, which runtimes refuse; replace its shader with HLSL, or with "
        "bytecode from the compiler that made the others",
        name);
  }
}

Bytes extended_signature_call(ByteView original, std::span<const AddedView> views) {
  api::Arena arena;
  const auto* call = decoded_creation(original, arena).as<api::device::CreateRootSignature>();
  if (!call) bad_input("a root signature that was not made from its own bytes cannot be added to");
  const Bytes blob =
      with_root_views(view_bytes(call->pBlobWithRootSignature, call->blobLengthInBytes), views);
  return encoded_call(api::device::CreateRootSignature{call->nodeMask, blob.data(), blob.size()});
}

std::optional<Bytes> command_signature_call(ByteView original, ObjectId root_signature) {
  api::Arena arena;
  const auto* call = decoded_creation(original, arena).as<api::device::CreateCommandSignature>();
  if (!call) bad_input("the capture is damaged: a signature is another kind of object");
  if (!call->pRootSignature) return std::nullopt;
  return encoded_call(api::device::CreateCommandSignature{
      call->pDesc, api::pointer_for<ID3D12RootSignature>(root_signature)});
}

}  // namespace fp::edit
