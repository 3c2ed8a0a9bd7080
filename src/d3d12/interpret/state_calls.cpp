// The other calls that only set a list's state.
#include "d3d12/interpret/meanings.h"

namespace fp {
namespace {

using namespace api::list;

void set_pipeline(Action& action, const BoundPipeline& pipeline) {
  action.kind = ActionKind::State;
  action.state.pipeline = {pipeline, action.number};
}

template <class View, size_t count>
void set_slots(std::array<Set<View>, count>& slots, const auto& call, Action& action) {
  for (uint64_t i = 0; i < call.NumViews && call.StartSlot + i < count; ++i)
    slots[call.StartSlot + i] = {call.pViews ? call.pViews[i] : View{}, action.number};
}

// State that every draw needs, and that only the next call of the same method replaces.
ListState& set_fixed(Action& action) {
  action.kind = ActionKind::State;
  auto& all = action.state.fixed;
  const auto earlier = std::ranges::find(all, action.call.id, &Set<api::CallId>::value);
  (earlier == all.end() ? all.emplace_back() : *earlier) = {action.call.id, action.number};
  return action.state;
}

ListState& set_often(Action& action) {
  action.only_binds = true;
  return set_fixed(action);
}

// Where a draw's rows do not show all of it.
ListState& set_unshown(Action& action) {
  action.is_setting = true;
  return set_fixed(action);
}

}  // namespace

void interpret(const Close&, Action&) {}

// The bundle's own calls follow it on the tape.
void interpret(const ExecuteBundle&, Action&) {}

void interpret(const Reset& call, Action& action) {
  set_pipeline(action, {.plain = api::id_of(call.pInitialState)});
}

void interpret(const ClearState& call, Action& action) {
  action.state = {.cleared_by = action.number};
  set_pipeline(action, {.plain = api::id_of(call.pPipelineState)});
}

void interpret(const SetPipelineState& call, Action& action) {
  set_pipeline(action, {.plain = api::id_of(call.pPipelineState)});
  action.only_binds = true;
  action.state.strip_cut.reset();
  action.state.depth_bias.reset();
}

void interpret(const SetPipelineState1& call, Action& action) {
  action.is_setting = true;
  set_pipeline(action, {.state_object = api::id_of(call.pStateObject)});
}

void interpret(const SetProgram& call, Action& action) {
  const D3D12_SET_PROGRAM_DESC& desc = *call.pDesc;
  action.is_setting = true;
  // Each type of program has its identifier first.
  set_pipeline(action, {.program = Identifier::at(&desc.GenericPipeline)});
  if (desc.Type == D3D12_PROGRAM_TYPE_WORK_GRAPH)
    action.state.pipeline.value.graph = desc.WorkGraph;
}

void interpret(const IASetVertexBuffers& call, Action& action) {
  action.kind = ActionKind::State;
  action.only_binds = true;
  // With no views the call does nothing: it does not unbind.
  if (!call.pViews) return;
  ListState& state = action.state;
  set_slots(state.vertices, call, action);
  state.vertex_slots = std::clamp<uint64_t>(uint64_t{call.StartSlot} + call.NumViews,
                                            state.vertex_slots, state.vertices.size());
}

void interpret(const IASetIndexBuffer& call, Action& action) {
  action.kind = ActionKind::State;
  action.only_binds = true;
  action.state.indices = {call.pView ? *call.pView : D3D12_INDEX_BUFFER_VIEW{}, action.number};
}

void interpret(const SOSetTargets& call, Action& action) {
  action.kind = ActionKind::State;
  set_slots(action.state.streams, call, action);
}

void interpret(const OMSetRenderTargets&, Action& action) {
  action.kind = ActionKind::State;
  action.state.targets.value = action.views;
  action.state.targets.by = action.number;
}

void interpret(const IASetPrimitiveTopology& call, Action& action) {
  set_often(action).topology = call.PrimitiveTopology;
}

void interpret(const IASetIndexBufferStripCutValue& call, Action& action) {
  set_unshown(action).strip_cut = call.IBStripCutValue;
}

void interpret(const RSSetViewports& call, Action& action) {
  const auto all = elements(call.pViewports, call.NumViewports);
  set_often(action).viewports.assign(all.begin(), all.end());
}

void interpret(const RSSetScissorRects& call, Action& action) {
  const auto all = elements(call.pRects, call.NumRects);
  set_often(action).scissors.assign(all.begin(), all.end());
}

void interpret(const OMSetBlendFactor& call, Action& action) {
  std::array<float, 4>& factor = set_often(action).blend_factor;
  factor.fill(1);
  std::ranges::copy(elements(call.BlendFactor, factor.size()), factor.begin());
}

void interpret(const OMSetStencilRef& call, Action& action) {
  set_often(action).stencil_reference = call.StencilRef;
  action.state.back_stencil_reference = call.StencilRef;
}

void interpret(const OMSetFrontAndBackStencilRef& call, Action& action) {
  set_often(action).stencil_reference = call.FrontStencilRef;
  action.state.back_stencil_reference = call.BackStencilRef;
}

void interpret(const RSSetShadingRateImage& call, Action& action) {
  set_unshown(action);
  action.named.add_whole(api::id_of(call.shadingRateImage),
                         reading(Role::ShadingRate, D3D12_RESOURCE_STATE_SHADING_RATE_SOURCE));
}

void interpret(const OMSetDepthBounds& call, Action& action) {
  set_often(action).depth_bounds = {call.Min, call.Max};
}

void interpret(const RSSetDepthBias& call, Action& action) {
  set_often(action).depth_bias = {call.DepthBias, call.DepthBiasClamp, call.SlopeScaledDepthBias};
}

void interpret(const RSSetShadingRate& call, Action& action) {
  set_unshown(action).shading_rate = call.baseShadingRate;
  const auto passes = [](D3D12_SHADING_RATE_COMBINER each) {
    return each == D3D12_SHADING_RATE_COMBINER_PASSTHROUGH;
  };
  action.state.has_coarse_shading =
      call.baseShadingRate != D3D12_SHADING_RATE_1X1 ||
      !std::ranges::all_of(elements(call.combiners, D3D12_RS_SET_SHADING_RATE_COMBINER_COUNT),
                           passes);
}

void interpret(const SetProtectedResourceSession&, Action& action) { set_unshown(action); }

void interpret(const SetViewInstanceMask& call, Action& action) {
  set_fixed(action).view_instance_mask = call.Mask;
}

void interpret(const SetSamplePositions& call, Action& action) {
  SamplePattern& pattern = set_unshown(action).sample_pattern = {};
  const uint64_t count = uint64_t{call.NumSamplesPerPixel} * call.NumPixels;
  if (!call.pSamplePositions || count == 0 || count > pattern.positions.size()) return;
  pattern.samples = call.NumSamplesPerPixel;
  pattern.pixels = call.NumPixels;
  for (uint64_t i = 0; i < count; ++i)
    pattern.positions[i] = {call.pSamplePositions[i].X, call.pSamplePositions[i].Y};
}

}  // namespace fp
