#include "vulkan/interpret/bindings.h"

#include <set>

namespace fp::vk {
namespace {

// How many elements of a buffer it can read. Empty if only the GPU knows.
std::optional<uint64_t> elements_read(const Action& draw, const VertexBinding& binding) {
  const DrawCounts& counts = draw.counts;
  if (!counts.vertices || (draw.indexed && !binding.per_instance)) return std::nullopt;
  return binding.per_instance ? *counts.first_instance + *counts.instances
                              : *counts.first_vertex + *counts.vertices;
}

Access vertices_read(const Action& draw, const VertexInput& input, const VertexBinding& binding) {
  uint64_t element_end = 0;
  for (const VkVertexInputAttributeDescription& each : input.attributes) {
    if (each.binding == binding.number)
      element_end =
          std::max(element_end, uint64_t{each.offset} + facts_of(each.format).block_bytes);
  }
  if (element_end == 0 || binding.number >= draw.state.vertices.size()) return {};
  BufferSlot slot = draw.state.vertices[binding.number];
  const uint64_t stride = draw.state.stride_of(binding);
  if (const auto count = stride == 0 ? std::optional<uint64_t>(1) : elements_read(draw, binding))
    slot.size = std::min(slot.size, *count == 0 ? 0 : (*count - 1) * stride + element_end);
  return slot.access(Role::Vertices);
}

Access indices_read(const Action& draw) {
  BufferSlot slot = draw.state.indices;
  if (draw.counts.vertices) {
    const uint64_t skipped = std::min<uint64_t>(*draw.counts.first_index * slot.stride, slot.size);
    slot.offset += skipped;
    slot.size = std::min<uint64_t>(slot.size - skipped, *draw.counts.vertices * slot.stride);
  }
  return slot.access(Role::Indices);
}

}  // namespace

Access Bound::access(uint32_t element) const {
  const Descriptor& descriptor = descriptors[element];
  Object* const target = object_of(descriptor.target);
  if (!target || !target->alive) return {};
  Access found;
  if (target->is_buffer()) {
    const uint64_t size = size_of_buffer(*target);
    const size_t dynamic = size_t{binding->first_dynamic} + element;
    const bool is_moved =
        takes_dynamic_offset(descriptor.type) && dynamic < set->dynamic_offsets.size();
    found = buffer_access(
        target, descriptor.offset + (is_moved ? set->dynamic_offsets[dynamic] : 0),
        std::min(descriptor.range, size - std::min(size, descriptor.offset)), Role::Shader);
  } else {
    found = view_access(target, Role::Shader);
  }
  if (!found || !found.resource->is_usable()) return {};
  const VkDescriptorType type = descriptor.type;
  found.writes = declared.written && (type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ||
                                      type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER ||
                                      type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ||
                                      type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC);
  return found;
}

const Object* Bound::sampler(uint32_t element) const {
  if (binding && element < binding->samplers.size()) return object_of(binding->samplers[element]);
  return element < descriptors.size() ? object_of(descriptors[element].sampler) : nullptr;
}

Bound bound_at(const Action& action, const Shader& shader, const DeclaredBinding& declared,
               Objects& objects) {
  Bound bound{.shader = shader, .declared = declared};
  const std::vector<BoundSet>& sets = action.bind_point().sets;
  if (declared.set >= sets.size() || !sets[declared.set].layout) return bound;
  const BoundSet& set = sets[declared.set];
  bound.binding = set.layout->facts<SetLayout>().find(declared.binding);
  if (!bound.binding) return bound;
  bound.set = &set;
  if (set.set) objects.reach(*set.set, *bound.binding);
  const SetContents& contents = set.set ? set.set->contents : set.pushed;
  const auto written = contents.slots_of(*bound.binding);
  bound.descriptors = written.first(std::min<size_t>(written.size(), declared.count));
  bound.inline_bytes = contents.bytes_of(*bound.binding);
  return bound;
}

void for_each_bound(const Action& action, Objects& objects,
                    const std::function<void(const Bound&)>& take) {
  const Pipeline* const pipeline = action.pipeline();
  if (!pipeline) return;
  for (const auto& shader : pipeline->shaders) {
    for (const DeclaredBinding& declared : shader->info.bindings)
      take(bound_at(action, *shader, declared, objects));
  }
}

void for_each_fixed(const Action& draw, const std::function<void(const Access&)>& take) {
  const auto add = [&](const Access& access) {
    if (access) take(access);
  };
  if (draw.indexed) add(indices_read(draw));
  if (draw.has_vertices && draw.pipeline()) {
    const VertexInput& input = draw.state.vertex_input();
    for (const VertexBinding& binding : input.bindings) add(vertices_read(draw, input, binding));
  }
  if (!draw.state.scope.streams) return;
  for (const BufferSlot& slot : draw.state.streams) add(as_write(slot.access(Role::Stream)));
}

std::vector<Access> colour_targets(const RenderPass& pass) {
  std::vector<Access> all;
  for (const uint32_t number : pass.now().colours)
    all.push_back(as_write(pass.access_to(number, Role::Target)));
  return all;
}

// It has only the planes that can be written, if any can.
Access depth_target(const RenderPass& pass) {
  const Subpass& subpass = pass.now();
  const Access written = pass.access_to(subpass.depth, Role::Target, subpass.written_planes);
  return written ? as_write(written)
                 : pass.access_to(subpass.depth, Role::Target, subpass.depth_planes);
}

std::vector<uint32_t> binding_calls(const Action& action) {
  const BindPoint& point = action.bind_point();
  std::set<uint32_t> calls{point.pipeline_by};
  for (const auto& shader : action.pipeline() ? std::span(action.pipeline()->shaders)
                                              : std::span<const std::shared_ptr<const Shader>>()) {
    for (const DeclaredBinding& declared : shader->info.bindings) {
      if (declared.set < point.sets.size())
        calls.insert(point.sets[declared.set].by.begin(), point.sets[declared.set].by.end());
    }
    if (shader->info.push_bytes == 0 || shader->stage == Stage::Library) continue;
    for (const PushedWord& word :
         action.state.pushed[std::to_underlying(shader->stage)] |
             std::views::take(align_up(shader->info.push_bytes, kWord) / kWord))
      calls.insert(word.by);
  }
  if (action.indexed) calls.insert(action.state.indices.by);
  for (const auto* slots : {&action.state.vertices, &action.state.streams}) {
    for (const BufferSlot& slot : *slots) {
      if (action.kind == ActionKind::Draw) calls.insert(slot.by);
    }
  }
  calls.erase(kNoCall);
  return {calls.begin(), calls.end()};
}

}  // namespace fp::vk
