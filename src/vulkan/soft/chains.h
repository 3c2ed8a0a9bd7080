// Keeps a chained structure that the CPU does not model from passing unseen.
#pragma once

#include "base/error.h"
#include "vulkan/api/shapes.h"

namespace fp::vk::soft {

// Names the chain's first structure that is none of `Known`. Empty if there is none.
template <class... Known>
std::string lack_in_chain(const void* chain) {
  for (const auto* each = static_cast<const VkBaseInStructure*>(chain); each; each = each->pNext) {
    if (((each->sType == kTagOf<Known>) || ...)) continue;
    const api::StructShape* const shape = api::shape_with_tag(each->sType);
    return text("the CPU lacks {}", shape ? shape->name : "a chained structure");
  }
  return {};
}

// Throws an Error for an unknown answer at that. There may be no structure.
template <class... Known>
void require_known(const auto* structure) {
  const std::string lack = structure ? lack_in_chain<Known...>(structure->pNext) : "";
  if (!lack.empty()) unknowable("{}", lack);
}

// Null if there is no structure, or its chain has none.
template <class Chained>
const Chained* chained_to(const auto* structure) {
  return structure ? find_in<Chained>(structure->pNext) : nullptr;
}

}  // namespace fp::vk::soft
