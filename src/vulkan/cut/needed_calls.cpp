#include "vulkan/cut/needed_calls.h"

#include "vulkan/interpret/bindings.h"

namespace fp::vk::cutting {
namespace {

uint64_t run_of(uint32_t first, uint32_t count) { return uint64_t{first} << 32 | count; }

// A later call replaces an earlier one of its sort only if they agree in this.
uint64_t part_set_by(const api::Call& any) {
#define FP_PART(Name, part) \
  if (const auto* set = any.as<call::CmdSet##Name>()) return part;
  FP_PART(Viewport, run_of(set->firstViewport, set->viewportCount))
  FP_PART(Scissor, run_of(set->firstScissor, set->scissorCount))
  FP_PART(DiscardRectangleEXT, run_of(set->firstDiscardRectangle, set->discardRectangleCount))
  FP_PART(ColorBlendAdvancedEXT, run_of(set->firstAttachment, set->attachmentCount))
  FP_PART(ColorBlendEnableEXT, run_of(set->firstAttachment, set->attachmentCount))
  FP_PART(ColorBlendEquationEXT, run_of(set->firstAttachment, set->attachmentCount))
  FP_PART(ColorWriteMaskEXT, run_of(set->firstAttachment, set->attachmentCount))
  FP_PART(StencilCompareMask, set->faceMask)
  FP_PART(StencilOp, set->faceMask)
  FP_PART(StencilReference, set->faceMask)
  FP_PART(StencilWriteMask, set->faceMask)
#undef FP_PART
  return 0;
}

}  // namespace

void NeededCalls::see(const Action& action) {
  const CallId id = action.call.id;
  if (action.starts_list || id == CallId::EndCommandBuffer) {
    settings_.clear();
    strides_.clear();
  }
  if (action.state.settings[std::to_underlying(id)].arguments)
    settings_[{id, part_set_by(action.call)}] = action.number;
  if (const auto* bind = action.call.as<call::CmdBindVertexBuffers2>(); bind && bind->pStrides)
    strides_[run_of(bind->firstBinding, bind->bindingCount)] = action.number;
  if (action.kind == ActionKind::BeginPass) {
    settings_.erase({CallId::CmdSetRenderingAttachmentLocations, 0});
    settings_.erase({CallId::CmdSetRenderingInputAttachmentIndices, 0});
  }
  if (action.kind == ActionKind::BeginMarker) labels_.push_back(action.number);
  if (action.kind == ActionKind::EndMarker && !labels_.empty()) labels_.pop_back();

  const bool streams = action.state.scope.streams;
  streamed_before_ = !streams || action.kind == ActionKind::Draw ? last_streamed_ : kNoCall;
  if (!streams) last_streamed_ = kNoCall;
  if (streams && (action.kind == ActionKind::Draw || last_streamed_ == kNoCall))
    last_streamed_ = action.number;
}

std::vector<uint32_t> NeededCalls::of(const Action& action) const {
  std::vector<uint32_t> calls = action.runs_shaders() ? binding_calls(action) : labels_;
  if (action.runs_shaders()) std::ranges::copy(labels_, std::back_inserter(calls));
  if (streamed_before_ != kNoCall) calls.push_back(streamed_before_);
  // Transform feedback begins only with a pipeline and its buffers.
  if (action.state.scope.streams) {
    calls.push_back(action.state.graphics.pipeline_by);
    for (const BufferSlot& slot : action.state.streams) calls.push_back(slot.by);
  }
  if (action.kind != ActionKind::Draw) return calls;
  std::ranges::copy(settings_ | std::views::values, std::back_inserter(calls));
  if (action.pipeline() &&
      action.pipeline()->is_dynamic(VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE))
    std::ranges::copy(strides_ | std::views::values, std::back_inserter(calls));
  return calls;
}

}  // namespace fp::vk::cutting
