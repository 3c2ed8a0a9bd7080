#include "vulkan/edit/constant_edit.h"

#include "vulkan/rewrite/added_calls.h"
#include "vulkan/rewrite/new_shader.h"

namespace fp::vk::editing {
namespace {

constexpr uint64_t kLargestConstantsBuffer = 128 * kMiB;
constexpr uint64_t kUniformAlignment = 256;  // No device may ask for more.
constexpr uint64_t kUniformRow = 4 * kWord;

void require_within(const Words& words, uint64_t size) {
  const uint32_t last = words.rbegin()->first;
  if (last + kWord > size)
    bad_input("offset {} is past the {} bytes of these constants", last, size);
}

void put_words(const Words& words, std::span<uint8_t> bytes) {
  require_within(words, bytes.size());
  for (const auto [offset, word] : words) std::memcpy(&bytes[offset], &word, kWord);
}

Descriptor with_ids(Descriptor descriptor) {
  for (uint64_t* named : {&descriptor.target, &descriptor.sampler}) {
    if (*named) *named = std::to_underlying(object_of(*named)->id);
  }
  return descriptor;
}

bool names_only_live(const Descriptor& descriptor) {
  const Object* const target = object_of(descriptor.target);
  if (!target) return descriptor.is_written();
  const Object* const resource = target->is_buffer() ? target : view_access(target, {}).resource;
  return target->alive && resource && resource->is_usable();
}

}  // namespace

struct ConstantEdit::Site {
  VkPipelineLayout layout() const {
    return id_handle<VkPipelineLayout>(object_of(pipeline.given.layout));
  }
  VkPipelineBindPoint point() const {
    return action.kind == ActionKind::Dispatch ? VK_PIPELINE_BIND_POINT_COMPUTE
                                               : VK_PIPELINE_BIND_POINT_GRAPHICS;
  }

  Bytes push(uint32_t set, uint32_t binding, const Descriptor& with_id) const {
    const VkDescriptorBufferInfo buffer{handle_from<VkBuffer>(with_id.target), with_id.offset,
                                        with_id.range};
    const VkWriteDescriptorSet write{.sType = kTagOf<VkWriteDescriptorSet>,
                                     .dstBinding = binding,
                                     .descriptorCount = 1,
                                     .descriptorType = with_id.type,
                                     .pBufferInfo = &buffer};
    return encoded(call::CmdPushDescriptorSet{point(), layout(), set, 1, &write});
  }

  Bytes bind(uint32_t set, ObjectId id, std::span<const uint32_t> offsets) const {
    const auto handle = id_handle<VkDescriptorSet>(id);
    return encoded(call::CmdBindDescriptorSets{
        point(), layout(), set, 1, &handle, static_cast<uint32_t>(offsets.size()), offsets.data()});
  }

  const Action& action;
  const Pipeline& pipeline;
};

struct ConstantEdit::SetChange {
  std::map<uint32_t, Descriptor> slots;  // With ids.
  Bytes bytes;
  std::vector<uint32_t> dynamic_offsets;
};

void ConstantEdit::apply(const Action& action, const Pipeline& pipeline,
                         const ConstantChanges& changes) {
  const Site site{action, pipeline};
  const auto in_one_set = [](const auto& one, const auto& other) {
    return one.first.first == other.first.first;
  };
  for (const auto of_set : changes | std::views::chunk_by(in_one_set)) {
    const uint32_t set = of_set.front().first.first;
    if (set == kPushSpace) return push_constants(site, of_set.front().second);
    const std::vector<BoundSet>& sets = action.bind_point().sets;
    if (set >= sets.size() || !sets[set].layout) bad_input("no set {} is bound", set);
    const BoundSet& bound = sets[set];
    SetChange change{
        .bytes = bound.set ? bound.set->contents.bytes : Bytes(),
        .dynamic_offsets = {bound.dynamic_offsets.begin(), bound.dynamic_offsets.end()}};
    for (const auto& [place, words] : of_set)
      change_binding(site, set, place.second, words, change);
    if (bound.set) bind_copy(site, set, change);
  }
}

// A push must name the stages of every range that it reaches into, and no others.
void ConstantEdit::push_constants(const Site& site, const Words& words) {
  struct Push {
    VkShaderStageFlags stages = 0;
    uint32_t offset = 0;
    std::vector<uint32_t> values;
  };
  const auto add = [](std::vector<Push>& all, VkShaderStageFlags stages, uint32_t offset,
                      uint32_t value) {
    if (all.empty() || all.back().stages != stages ||
        all.back().offset + all.back().values.size() * kWord != offset)
      all.push_back({stages, offset});
    all.back().values.push_back(value);
  };
  std::vector<Push> before, after;
  for (const auto [offset, word] : words) {
    VkShaderStageFlags stages = 0;
    for (const VkPushConstantRange& range : push_ranges(site.pipeline)) {
      if (offset - range.offset < range.size) stages |= range.stageFlags;
    }
    if (stages == 0) bad_input("the pipeline's layout has no push constant at offset {}", offset);
    add(before, stages, offset, word);
    for (const auto [stage, own] : std::views::enumerate(site.action.state.pushed)) {
      const size_t index = offset / kWord;
      if ((stages & bit_of_stage(static_cast<Stage>(stage))) == 0 || index >= own.size() ||
          own[index].by == kNoCall)
        continue;
      add(after, stages, offset, own[index].value);
      break;
    }
  }
  const auto call_for = [&](const Push& push) {
    return encoded(call::CmdPushConstants{site.layout(), push.stages, push.offset,
                                          static_cast<uint32_t>(push.values.size() * kWord),
                                          push.values.data()});
  };
  for (const Push& each : before) tape_.insert_before(site.action.number, call_for(each));
  for (const Push& each : after) tape_.insert_after(site.action.number, call_for(each));
}

void ConstantEdit::change_binding(const Site& site, uint32_t set, uint32_t number,
                                  const Words& words, SetChange& change) {
  // Another stage may read more of the block.
  std::optional<Bound> bound;
  for (const auto& shader : site.pipeline.shaders) {
    for (const DeclaredBinding& declared : shader->info.bindings) {
      if (declared.set == set && declared.binding == number &&
          (!bound || declared.size > bound->declared.size))
        bound.emplace(bound_at(site.action, *shader, declared, added_.objects));
    }
  }
  if (!bound || !bound->binding) bad_input("set {} has no binding {}", set, number);
  const SetBinding& binding = *bound->binding;
  require_within(words, bound->declared.size);
  if (binding.is_inline()) {
    change.bytes.resize(bound->set->layout->facts<SetLayout>().bytes);
    return put_words(words, std::span(change.bytes).subspan(binding.first, binding.count));
  }
  const Descriptor own = bound->descriptors.empty() ? Descriptor{} : bound->descriptors[0];
  Descriptor& changed = change.slots[binding.first] = patched_copy(
      site, own.is_written() ? bound->access(0) : Access{}, bound->declared.size, words);
  if (takes_dynamic_offset(binding.type)) changed.type = binding.type;
  if (takes_dynamic_offset(binding.type) && binding.first_dynamic < change.dynamic_offsets.size())
    change.dynamic_offsets[binding.first_dynamic] = 0;
  if (bound->set->set) return;
  tape_.insert_before(site.action.number, site.push(set, number, changed));
  if (own.is_written())
    tape_.insert_after(site.action.number, site.push(set, number, with_ids(own)));
}

// The GPU may have written these constants, so it copies those that the rule leaves.
Descriptor ConstantEdit::patched_copy(const Site& site, const Access& source, uint32_t size,
                                      const Words& words) {
  if (buffer_ == ObjectId::None) buffer_ = ObjectId{added_.new_id()};
  const RenderPass* const pass = site.action.pass();
  const uint32_t place = pass ? pass->begun_by : site.action.number;
  const Region from =
      source && source.resource->is_buffer() ? regions_of(source)[0] : Region{.count = 0};
  const auto [known, is_new] = offsets_.try_emplace({place, from, size, words}, bytes_.size());
  const Descriptor made{.target = std::to_underlying(buffer_),
                        .offset = known->second,
                        .range = align_up(size, kUniformRow),
                        .type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER};
  if (!is_new) return made;
  if (made.offset + size > kLargestConstantsBuffer)
    bad_input("one submission would need more than {} MiB of constants; select fewer events",
              kLargestConstantsBuffer / kMiB);
  bytes_.resize(made.offset + align_up(size, kUniformAlignment));
  put_words(words, std::span(bytes_).subspan(made.offset, size));

  uint64_t first = 0;
  const auto copy_up_to = [&](uint64_t end) {
    end = std::min(end, from.count);
    if (first >= end) return;
    const VkBufferCopy piece{from.first + first, made.offset + first, end - first};
    copies_[place].push_back(encoded(call::CmdCopyBuffer{id_handle<VkBuffer>(from.resource),
                                                         id_handle<VkBuffer>(buffer_), 1, &piece}));
  };
  for (const uint32_t offset : words | std::views::keys) {
    copy_up_to(offset);
    first = offset + kWord;
  }
  copy_up_to(size);
  return made;
}

void ConstantEdit::bind_copy(const Site& site, uint32_t set, const SetChange& change) {
  const BoundSet& bound = site.action.bind_point().sets[set];
  const Object& own = *bound.set;
  std::map<uint32_t, uint64_t> offsets;
  for (const auto& [index, descriptor] : change.slots) offsets[index] = descriptor.offset;
  const auto [entry, is_new] = sets_.try_emplace({own.id, offsets, change.bytes});
  step::Descriptors& copy = entry->second;
  if (is_new) {
    copy = {.set = added_.create_for_step(own.encoded).id, .bytes = change.bytes};
    for (uint32_t index = 0; index < own.contents.slots.size(); ++index) {
      const Descriptor& each = own.contents.slots[index];
      if (!change.slots.contains(index) && names_only_live(each))
        copy.slots.push_back({index, with_ids(each)});
    }
    for (const auto& [index, descriptor] : change.slots) copy.slots.push_back({index, descriptor});
  }
  tape_.insert_before(site.action.number, site.bind(set, copy.set, change.dynamic_offsets));
  tape_.insert_after(site.action.number, site.bind(set, own.id, bound.dynamic_offsets));
}

void ConstantEdit::finish() {
  if (!bytes_.empty()) {
    added_.create_buffer(buffer_, std::move(bytes_),
                         VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                         "Frameproof: edited constants");
  }
  for (step::Descriptors& each : sets_ | std::views::values) added_.add(std::move(each));
  for (auto& [place, calls] : copies_) {
    tape_.insert_before(place, barrier_for_all());
    for (Bytes& each : calls) tape_.insert_before(place, std::move(each));
    tape_.insert_before(place, barrier_for_all());
  }
}

}  // namespace fp::vk::editing
