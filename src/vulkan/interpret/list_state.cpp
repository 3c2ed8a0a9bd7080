#include "vulkan/interpret/list_state.h"

namespace fp::vk {

const VertexInput& ListState::vertex_input() const {
  const Pipeline& pipeline = *draw_pipeline();
  return pipeline.is_dynamic(VK_DYNAMIC_STATE_VERTEX_INPUT_EXT) ? called.input
                                                                : pipeline.fixed.input;
}

// Where the whole input is dynamic, the later of two calls gives a stride. Both set it in the slot.
uint32_t ListState::stride_of(const VertexBinding& binding) const {
  const Pipeline& pipeline = *draw_pipeline();
  const bool is_called = pipeline.is_dynamic(VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE) ||
                         pipeline.is_dynamic(VK_DYNAMIC_STATE_VERTEX_INPUT_EXT);
  return is_called && binding.number < vertices.size() ? vertices[binding.number].stride
                                                       : binding.stride;
}

DrawState ListState::draw_state() const {
  const Pipeline& pipeline = *draw_pipeline();
  DrawState state = merged(pipeline.fixed, pipeline.dynamic, called);
  for (VertexBinding& binding : state.input.bindings) binding.stride = stride_of(binding);
  return state;
}

}  // namespace fp::vk
