// A graphics pipeline's description without the pointers that Vulkan ignores, which may lead
// anywhere.
#pragma once

#include "vulkan/intercept/chain_edit.h"
#include "vulkan/record/registry.h"

namespace fp::vk::hook {

// The copy lasts as long as `edit`.
VkGraphicsPipelineCreateInfo without_ignored(VkGraphicsPipelineCreateInfo info,
                                             const Registry& registry, ChainEdit& edit);

// The facts of a render pass, for that.
struct SubpassUses {
  explicit SubpassUses(const Object& pass);

  struct Use {
    bool colour = false;
    bool depth = false;
  };
  std::vector<Use> all;
};

}  // namespace fp::vk::hook
