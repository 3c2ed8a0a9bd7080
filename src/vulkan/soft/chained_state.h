// The state of a draw that lies in its pipeline's chains, or in the calls that stand for those.
#pragma once

#include "vulkan/interpret/list_state.h"

namespace fp::vk::soft {

struct ChainedState {
  bool clips_depth = true;
  bool depth_from_minus_one = false;
  std::optional<VkDepthClampRangeEXT> clamp_range;  // In place of the viewport's.
  bool last_provokes = false;
  VkLineRasterizationMode lines{};
  bool stipples = false;
  bool lower_left_origin = false;
  uint32_t stream = 0;  // That is rasterised.
  bool shades_each_sample = false;
};

// A pipeline is bound. Throws an Error for an unknown answer at state that the CPU lacks.
ChainedState chained_state(const ListState& list, const DrawState& state);

}  // namespace fp::vk::soft
