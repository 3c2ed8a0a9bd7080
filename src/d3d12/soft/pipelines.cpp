#include "d3d12/soft/pipelines.h"

#include "base/error.h"
#include "d3d12/rewrite/pipeline_edit.h"
#include "d3d12/shader/read_module.h"
#include "format/setting_values.h"

namespace fp::soft {
namespace {

const ir::Element* element_named(const std::vector<ir::Element>& elements, const char* semantic,
                                 uint32_t index, uint32_t stream = 0) {
  const std::string name = lower_case(semantic ? semantic : "");
  const auto found = std::ranges::find_if(elements, [&](const ir::Element& each) {
    return each.index == index && each.stream == stream && lower_case(each.semantic) == name;
  });
  return found == elements.end() ? nullptr : &*found;
}

std::vector<cpu::Attribute> attributes_of(const D3D12_INPUT_LAYOUT_DESC& layout,
                                          const ir::Module& shader) {
  std::vector<cpu::Attribute> all;
  std::map<uint32_t, uint32_t> ends;
  for (const D3D12_INPUT_ELEMENT_DESC& each :
       std::span(layout.pInputElementDescs, layout.pInputElementDescs ? layout.NumElements : 0)) {
    const cpu::Codec* codec = cpu::Codec::of(each.Format);
    if (!codec || codec->is_compressed())
      unknowable("the CPU lacks vertices of the format {}", format_name(each.Format));
    uint32_t& end = ends[each.InputSlot];
    const uint32_t offset = each.AlignedByteOffset == D3D12_APPEND_ALIGNED_ELEMENT
                                ? align_up(end, std::min<uint32_t>(codec->bytes, kWord))
                                : each.AlignedByteOffset;
    end = offset + codec->bytes;
    const ir::Element* input = element_named(shader.inputs, each.SemanticName, each.SemanticIndex);
    if (!input) continue;
    const bool is_instanced = each.InputSlotClass == D3D12_INPUT_CLASSIFICATION_PER_INSTANCE_DATA;
    all.push_back({.name = input->name(),
                   .codec = codec,
                   .slot = each.InputSlot,
                   .offset = offset,
                   .location = input->location,
                   .components = input->components,
                   .instances_per_step =
                       is_instanced ? std::optional(each.InstanceDataStepRate) : std::nullopt});
  }
  return all;
}

void add_streams(const D3D12_STREAM_OUTPUT_DESC& desc, const ir::Module& shader,
                 cpu::Pipeline& pipeline) {
  if (!desc.pSODeclaration || desc.NumEntries == 0) return;
  for (const D3D12_SO_DECLARATION_ENTRY& each : std::span(desc.pSODeclaration, desc.NumEntries)) {
    if (each.OutputSlot >= cpu::kMostStreams) continue;
    const ir::Element* output = each.SemanticName ? element_named(shader.outputs, each.SemanticName,
                                                                  each.SemanticIndex, each.Stream)
                                                  : nullptr;
    pipeline.stream_entries.push_back(
        {.stream = each.Stream,
         .slot = each.OutputSlot,
         .location = output ? std::optional(output->location + each.StartComponent) : std::nullopt,
         .words = each.ComponentCount});
  }
  if (desc.pBufferStrides)
    std::copy_n(desc.pBufferStrides, std::min<size_t>(desc.NumStrides, cpu::kMostStreams),
                pipeline.stream_strides.begin());
  pipeline.rasterised_stream = desc.RasterizedStream < cpu::kMostStreams
                                   ? std::optional(desc.RasterizedStream)
                                   : std::nullopt;
}

cpu::Rasteriser rasteriser_of(const D3D12_RASTERIZER_DESC2& desc) {
  return {.culling = static_cast<cpu::Culling>(desc.CullMode),
          .wireframe = desc.FillMode == D3D12_FILL_MODE_WIREFRAME,
          .front_is_anticlockwise = desc.FrontCounterClockwise != 0,
          .clips_depth = desc.DepthClipEnable != 0,
          .conservative = desc.ConservativeRaster == D3D12_CONSERVATIVE_RASTERIZATION_MODE_ON,
          .lines = static_cast<cpu::LineShape>(desc.LineRasterizationMode),
          .forced_samples = desc.ForcedSampleCount,
          .bias = {.constant = desc.DepthBias,
                   .clamp = desc.DepthBiasClamp,
                   .slope = desc.SlopeScaledDepthBias}};
}

cpu::Blend blend_of(const D3D12_RENDER_TARGET_BLEND_DESC& desc) {
  // In the order of D3D12_LOGIC_OP.
  constexpr std::array<uint8_t, 16> kTruthTables{0b0000, 0b1111, 0b1100, 0b0011, 0b1010, 0b0101,
                                                 0b1000, 0b0111, 0b1110, 0b0001, 0b0110, 0b1001,
                                                 0b0100, 0b0010, 0b1101, 0b1011};
  const auto part = [](D3D12_BLEND source, D3D12_BLEND target, D3D12_BLEND_OP equation) {
    return cpu::Blend::Part{static_cast<cpu::Factor>(source), static_cast<cpu::Factor>(target),
                            static_cast<cpu::Equation>(equation)};
  };
  return {.blends = desc.BlendEnable != 0,
          .colour = part(desc.SrcBlend, desc.DestBlend, desc.BlendOp),
          .alpha = part(desc.SrcBlendAlpha, desc.DestBlendAlpha, desc.BlendOpAlpha),
          .logic = desc.LogicOpEnable
                       ? std::optional(kTruthTables[desc.LogicOp % kTruthTables.size()])
                       : std::nullopt,
          .write_mask =
              static_cast<uint8_t>(desc.RenderTargetWriteMask & D3D12_COLOR_WRITE_ENABLE_ALL)};
}

}  // namespace

cpu::Tests tests_of(const D3D12_DEPTH_STENCIL_DESC2& desc) {
  const auto face = [](const D3D12_DEPTH_STENCILOP_DESC1& own) {
    return cpu::StencilFace{
        .comparison = static_cast<cpu::Comparison>(own.StencilFunc),
        .on_fail = static_cast<cpu::StencilChange>(own.StencilFailOp),
        .on_depth_fail = static_cast<cpu::StencilChange>(own.StencilDepthFailOp),
        .on_pass = static_cast<cpu::StencilChange>(own.StencilPassOp),
        .read_mask = own.StencilReadMask,
        .write_mask = own.StencilWriteMask};
  };
  return {.tests_depth = desc.DepthEnable != 0,
          .writes_depth = desc.DepthWriteMask == D3D12_DEPTH_WRITE_MASK_ALL,
          .tests_bounds = desc.DepthBoundsTestEnable != 0,
          .tests_stencil = desc.StencilEnable != 0,
          .comparison = static_cast<cpu::Comparison>(desc.DepthFunc),
          .faces = {face(desc.FrontFace), face(desc.BackFace)}};
}

std::shared_ptr<const cpu::Shader> Pipelines::shader(ByteView bytecode, Stage stage, bool listed) {
  const Hash hash = hash_bytes(bytecode);
  std::shared_ptr<const cpu::Shader>& known = shaders_[{hash, listed}];
  try {
    if (!known)
      known = std::make_shared<cpu::Shader>(
          (listed ? read_listed_module : read_module)(Container(bytecode)), hash);
  } catch (const Error& error) {
    unknowable("shader {} cannot be read: {}", to_hex(hash), error.what());
  }
  // A vertex or a domain shader may stand in a geometry shader's place, to describe stream output.
  if (known->module.stage != stage && stage == Stage::Geometry) return nullptr;
  if (known->module.stage != stage)
    unknowable("shader {} is no {}", to_hex(hash), stage_name(stage));
  return known;
}

SoftPipeline Pipelines::make(ByteView call, bool listed) {
  edit::PipelineEdit desc(call, source_);
  SoftPipeline made;
  const ir::Module* last = nullptr;
  for (size_t each = 0; each < made.shaders.size(); ++each) {
    const auto stage = static_cast<Stage>(each);
    if (desc.has_shader(stage)) made.shaders[each] = shader(desc.bytecode(stage), stage, listed);
    if (made.shaders[each] && stage <= Stage::Geometry) last = &made.shaders[each]->module;
  }
  if (made.shader(Stage::Compute)) return made;
  if (const cpu::Shader* vertex = made.shader(Stage::Vertex))
    made.attributes = attributes_of(desc.input_layout(), vertex->module);
  if (last) add_streams(desc.stream_output(), *last, made);
  made.rasteriser = rasteriser_of(desc.rasterizer());
  // They apply to a target that is bound, even if the pipeline names no format for it.
  made.tests = tests_of(desc.given_tests());
  const D3D12_BLEND_DESC& blend = desc.blend();
  const std::vector<DXGI_FORMAT> formats = desc.targets();
  for (size_t slot = 0; slot < made.blends.size(); ++slot) {
    made.blends[slot] = blend_of(blend.RenderTarget[blend.IndependentBlendEnable ? slot : 0]);
    if (slot >= formats.size() || formats[slot] == DXGI_FORMAT_UNKNOWN)
      made.blends[slot].write_mask = 0;
  }
  made.alpha_to_coverage = blend.AlphaToCoverageEnable;
  made.sample_mask = desc.sample_mask();
  made.samples = desc.samples();
  made.strip_cut = desc.strip_cut();
  const D3D12_VIEW_INSTANCING_DESC views = desc.view_instancing();
  for (const auto& [viewport, layer] :
       std::span(views.pViewInstanceLocations,
                 views.pViewInstanceLocations
                     ? std::min<UINT>(views.ViewInstanceCount, D3D12_MAX_VIEW_INSTANCE_COUNT)
                     : 0))
    made.views.push_back({.viewport = viewport, .layer = layer});
  made.masks_views = views.Flags & D3D12_VIEW_INSTANCING_FLAG_ENABLE_VIEW_INSTANCE_MASKING;
  return made;
}

const SoftPipeline& Pipelines::find(ObjectId id, bool listed) {
  if (const auto known = pipelines_.find({id, listed}); known != pipelines_.end())
    return known->second;
  const Bytes call = calls_(id);
  if (call.empty()) unknowable("it has no pipeline that is in the capture");
  return pipelines_.emplace(std::pair(id, listed), make(call, listed)).first->second;
}

}  // namespace fp::soft
