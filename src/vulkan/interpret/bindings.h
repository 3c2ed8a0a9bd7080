// What a draw or a dispatch reaches through its pipeline and what is bound.
#pragma once

#include <functional>

#include "vulkan/interpret/action.h"
#include "vulkan/interpret/objects.h"

namespace fp::vk {

// One binding that one shader uses.
struct Bound {
  const Shader& shader;
  const DeclaredBinding& declared;
  const BoundSet* set = nullptr;  // These two are null if no set is bound that has it.
  const SetBinding* binding = nullptr;
  std::span<const Descriptor> descriptors;  // As far as the shader can reach, and any were written.
  ByteView inline_bytes;

  // Which elements the shader uses, only it knows.
  bool is_inferred() const { return declared.count != 1 && declared.elements.empty(); }
  bool may_use(uint32_t element) const {
    return declared.elements.empty() || std::ranges::contains(declared.elements, element);
  }
  // It has no resource for a sampler, a null descriptor, or one of something that is gone.
  Access access(uint32_t element) const;
  // Null if it has none.
  const Object* sampler(uint32_t element) const;
};

void for_each_bound(const Action& action, Objects& objects,
                    const std::function<void(const Bound&)>& take);

// The same for one binding alone.
Bound bound_at(const Action& action, const Shader& shader, const DeclaredBinding& declared,
               Objects& objects);

// What a draw reaches but for descriptors and targets: its vertices and indices, and its streams.
// Of vertices and indices, only the bytes that its counts can lead to.
void for_each_fixed(const Action& draw, const std::function<void(const Access&)>& take);

// The colour targets by their slots, in which some may have no resource; and depth and stencil.
std::vector<Access> colour_targets(const RenderPass& pass);
Access depth_target(const RenderPass& pass);

// The numbers of the calls that set the state which a draw or a dispatch uses, ascending. A draw
// needs the vkCmdSet calls too, which are not among them.
std::vector<uint32_t> binding_calls(const Action& action);

}  // namespace fp::vk
