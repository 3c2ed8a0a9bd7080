#include "d3d12/probe/pipeline_variants.h"

#include "d3d12/probe/scratch.h"
#include "d3d12/shader/read_module.h"

namespace fp::probe {

bool PipelineFacts::writes(std::string_view semantic) const {
  return std::ranges::any_of(pixel_outputs,
                             [&](const SignatureElement& each) { return each.is(semantic); });
}

Bytes PipelineVariants::call_of(const FlatWork& draw) const {
  if (draw.pipeline == ObjectId::None)
    unknowable("event {} runs a state object, of which no changed copy can be made", draw.event);
  return objects_.call_of(draw.pipeline);
}

const PipelineFacts& PipelineVariants::facts(const FlatWork& draw) {
  if (const auto known = facts_.find(draw.pipeline); known != facts_.end()) return known->second;
  edit::PipelineEdit pipeline(call_of(draw), objects_);
  PipelineFacts facts{
      .is_dxil = !pipeline.dialect().dxil_model.empty(),
      .tests = pipeline.tests(),
      .depth_format = pipeline.depth_format(),
      .cull = pipeline.rasterizer().CullMode,
      .sample_mask = pipeline.sample_mask(),
      .alpha_to_coverage = pipeline.blend().AlphaToCoverageEnable != 0,
      .cuts_strips = pipeline.strip_cut() != D3D12_INDEX_BUFFER_STRIP_CUT_VALUE_DISABLED};
  using enum Stage;
  for (const Stage stage : {Vertex, Hull, Domain, Geometry, Pixel, Amplification, Mesh}) {
    if (pipeline.has_shader(stage)) facts.stages.insert(stage);
  }
  if (facts.has(Pixel)) {
    const Container shader(pipeline.bytecode(Pixel));
    facts.discards = read_module(shader).has(ir::Code::Discard);
    facts.pixel_outputs = outputs_of(shader);
  }
  return facts_[draw.pipeline] = std::move(facts);
}

ObjectId PipelineVariants::variant(const FlatWork& draw, const std::string& name,
                                   const std::function<void(edit::PipelineEdit&)>& change) {
  if (const auto known = variants_.find({draw.pipeline, name}); known != variants_.end())
    return known->second;
  edit::PipelineEdit pipeline(call_of(draw), objects_);
  D3D12_STREAM_OUTPUT_DESC& output = pipeline.stream_output();
  // Which stream is rasterised is said only here.
  if (output.RasterizedStream == 0) output = {};
  change(pipeline);
  const ObjectId made = objects_.add_object(pipeline.encoded());
  return variants_[{draw.pipeline, name}] = made;
}

D3D12_DEPTH_STENCIL_DESC2 stencil_only(D3D12_STENCIL_OP operation, uint8_t mask) {
  const D3D12_DEPTH_STENCILOP_DESC1 face{.StencilFailOp = operation,
                                         .StencilDepthFailOp = D3D12_STENCIL_OP_KEEP,
                                         .StencilPassOp = operation,
                                         .StencilFunc = D3D12_COMPARISON_FUNC_ALWAYS,
                                         .StencilReadMask = UINT8_MAX,
                                         .StencilWriteMask = mask};
  return {.DepthFunc = D3D12_COMPARISON_FUNC_ALWAYS,
          .StencilEnable = TRUE,
          .FrontFace = face,
          .BackFace = face};
}

void set_scratch_targets(edit::PipelineEdit& pipeline, DXGI_FORMAT colour, size_t slot) {
  // A constant bias counts in the format's smallest steps.
  constexpr int kStepsIn16Bits = 256;
  if (pipeline.depth_format() == DXGI_FORMAT_D16_UNORM) pipeline.scale_depth_bias(kStepsIn16Bits);
  std::vector<DXGI_FORMAT> colours(colour == DXGI_FORMAT_UNKNOWN ? 0 : slot + 1);
  if (!colours.empty()) colours.back() = colour;
  pipeline.set_targets(colours, with_stencil(pipeline.depth_format()));
  pipeline.blend().IndependentBlendEnable = FALSE;
  pipeline.set_state({.blend = edit::Blend::Off, .write_mask = D3D12_COLOR_WRITE_ENABLE_ALL});
}

}  // namespace fp::probe
