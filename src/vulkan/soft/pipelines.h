// Makes the CPU's pipeline for one call, from the one that is bound and the state that calls set.
#pragma once

#include "cpu/pipeline.h"
#include "vulkan/soft/chained_state.h"
#include "vulkan/soft/shaders.h"

namespace fp::vk::soft {

// These throw an Error for an unknown answer at what the CPU lacks. With `listed`, the shaders have
// their listings.
cpu::Pipeline compute_pipeline(const Pipeline& bound, Shaders& shaders, bool listed);
// It is in a render pass.
cpu::Pipeline graphics_pipeline(const ListState& list, const DrawState& state,
                                const ChainedState& chained, Shaders& shaders, bool listed);

}  // namespace fp::vk::soft
