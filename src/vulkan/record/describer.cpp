#include "vulkan/record/describer.h"

#include "base/error.h"
#include "vulkan/record/update_log.h"

namespace fp::vk {
namespace {

// Nothing that is described later can name one of these once it is dead. A pipeline can name a
// shader, a layout or a render pass that is, so those stay.
bool ends_with_its_death(VkObjectType type) {
  constexpr std::array kTypes{VK_OBJECT_TYPE_BUFFER,         VK_OBJECT_TYPE_BUFFER_VIEW,
                              VK_OBJECT_TYPE_IMAGE,          VK_OBJECT_TYPE_IMAGE_VIEW,
                              VK_OBJECT_TYPE_DEVICE_MEMORY,  VK_OBJECT_TYPE_FRAMEBUFFER,
                              VK_OBJECT_TYPE_DESCRIPTOR_SET, VK_OBJECT_TYPE_QUERY_POOL};
  return std::ranges::contains(kTypes, type);
}

bool has_address(const Object& buffer) {
  const auto& info = *buffer.as<VkBufferCreateInfo>();
  const auto* const newer = find_in<VkBufferUsageFlags2CreateInfo>(info.pNext);
  return (newer ? newer->usage : info.usage) & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
}

bool can_be_described(const Object& object) {
  if (object.is_buffer() || object.type == VK_OBJECT_TYPE_IMAGE) return object.is_usable();
  return object.alive && std::ranges::all_of(object.needs, [](const ObjectPtr& needed) {
           return !ends_with_its_death(needed->type) || can_be_described(*needed);
         });
}

std::vector<step::SemaphoreUse> stored_semaphores(std::span<const LiveSemaphoreUse> uses) {
  std::vector<step::SemaphoreUse> all;
  for (const auto& [real, known, stages] : uses)
    all.push_back({known ? known->id : ObjectId::None, real.value, stages});
  return all;
}

}  // namespace

void StepList::write(SpoolChunks& out) const {
  for (const CodePtr& code : codes_) out.add_blob(code->bytes);
  for (const auto& [kind, bytes] : steps_) out.add(std::to_underlying(kind), bytes);
}

// As a tape is decoded, puts ids in place of the handles in a copy of it.
class Describer::TapeTranslator : public api::Translator {
 public:
  TapeTranslator(Describer& describer, const ByteReader& in, ByteWriter& copy)
      : describer_(describer), in_(in), copy_(copy) {}

  // The copy ends where the tape does.
  uint64_t handle(VkObjectType type, uint64_t stored) override {
    copy_.replace(copy_.size() - in_.rest().size() - sizeof stored,
                  std::to_underlying(id_of(type, stored)));
    return stored;
  }

 private:
  ObjectId id_of(VkObjectType type, uint64_t handle) {
    if (type == VK_OBJECT_TYPE_COMMAND_BUFFER) {
      const LiveList* const list = live_lists.find(handle);
      return list ? list->id : ObjectId::None;
    }
    if (type == VK_OBJECT_TYPE_DESCRIPTOR_SET) {
      LiveSet* const set = describer_.device_->sets.find(handle_from<VkDescriptorSet>(handle));
      return set && set->layout ? describer_.describe_set(*set).id : ObjectId::None;
    }
    // A member that the call ignores may hold anything.
    const ObjectPtr& found = describer_.live_object(type, handle);
    return found ? describer_.describe(found).id : ObjectId::None;
  }

  Describer& describer_;
  const ByteReader& in_;
  ByteWriter& copy_;
};

void Describer::add_calls(const LiveList& list, uint32_t depth, ByteWriter& out) {
  if (!list.is_whole) runtime_failed("there was no memory for the tape of a command buffer");
  if (list.unknown)
    runtime_failed("a call has a structure of the unknown type {}",
                   std::to_underlying(*list.unknown));
  if (depth > kDeepestLists) runtime_failed("command buffers nest deeper than {}", kDeepestLists);
  ByteReader in(list.calls.view());
  ByteWriter copy;
  copy.put_bytes(in.rest());
  TapeTranslator translator(*this, in, copy);
  size_t given = 0;
  while (!in.done()) {
    alignas(uint64_t) uint8_t room[1024];
    api::Arena arena(room, sizeof room);
    const auto* const execute = api::decode(in, arena, translator).as<call::CmdExecuteCommands>();
    if (!execute && !in.done()) continue;
    const size_t end = copy.size() - in.rest().size();
    out.put_bytes(copy.view().first(end).subspan(std::exchange(given, end)));
    if (!execute) break;
    for (const LiveList* inner : secondary_lists(*execute)) add_calls(*inner, depth + 1, out);
  }
}

step::Submission Describer::describe(const QueueWork& work) {
  describe(*work.queue);
  step::Submission submission{.queue = work.queue->object->id,
                              .waits = stored_semaphores(work.waits),
                              .signals = stored_semaphores(work.signals)};
  ByteWriter calls;
  for (const LiveList* list : work.lists) {
    submission.lists.push_back(list->id);
    add_calls(*list, 0, calls);
  }
  if (work.edited) {
    for (const ObjectPtr& each : work.edited->added) describe(each);
  }
  submission.calls = work.edited ? work.edited->calls : calls.copy();
  return submission;
}

void Describer::describe(LiveQueue& queue) {
  if (std::exchange(device_, queue.device) != queue.device) recent_.fill(nullptr);
  if (!find(device_->object->id)) {
    const Gpu& gpu = device_->gpu;
    for (const steps::Meta& fact : facts_of_run(ran_on(gpu.instance, gpu.adapter)))
      steps_.add(fact);
    if (const uint32_t lanes = subgroup_size(gpu.instance, gpu.adapter))
      steps_.add(steps::Meta{steps::kWaveSize, text("{}", lanes)});
    describe(device_->object);
  }
  describe(queue.object);
}

void Describer::describe_named(ByteView calls, Describer& other) {
  struct Adopter : api::Translator {
    Adopter(Describer& to, Describer& from) : to(to), from(from) {}
    uint64_t handle(VkObjectType type, uint64_t stored) override {
      Object* const found = object_of(from.handle(type, stored));
      if (found && type == VK_OBJECT_TYPE_DESCRIPTOR_SET) {
        to.describe_set(*static_cast<DescribedSet*>(found)->live);
      } else if (found) {
        to.describe(found->shared_from_this());
      }
      return 0;
    }
    Describer &to, &from;
  } adopter(*this, other);
  api::Arena arena;
  for (ByteReader in(calls); !in.done();) api::decode(in, arena, adopter);
}

void Describer::ask_device_about(Object& object) const {
  const Gpu& gpu = device_->gpu;
  const Functions& vk = gpu.functions;
  VkMemoryRequirements needs{};
  if (const auto* image = object.as<VkImageCreateInfo>()) {
    if (object.place.memory && (image->flags & VK_IMAGE_CREATE_DISJOINT_BIT) == 0)
      vk.GetImageMemoryRequirements(gpu.device, object.real<VkImage>(), &needs);
    object.place.size = needs.size;
  } else if (object.is_buffer()) {
    object.place.size = size_of_buffer(object);
    if (!has_address(object) || !vk.GetBufferDeviceAddress) return;
    const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                         .buffer = object.real<VkBuffer>()};
    object.address = vk.GetBufferDeviceAddress(gpu.device, &info);
    if (object.as<VkBufferCreateInfo>()->flags & VK_BUFFER_CREATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT)
      object.opaque_address = vk.GetBufferOpaqueCaptureAddress(gpu.device, &info);
  } else if (const auto* memory = object.as<VkMemoryAllocateInfo>()) {
    const auto* const flags = find_in<VkMemoryAllocateFlagsInfo>(memory->pNext);
    if (!flags || (flags->flags & VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT) == 0)
      return;
    const VkDeviceMemoryOpaqueCaptureAddressInfo info{
        .sType = VK_STRUCTURE_TYPE_DEVICE_MEMORY_OPAQUE_CAPTURE_ADDRESS_INFO,
        .memory = object.real<VkDeviceMemory>()};
    object.opaque_address = vk.GetDeviceMemoryOpaqueCaptureAddress(gpu.device, &info);
  }
}

Object& Describer::describe(const ObjectPtr& object) {
  if (find(object->id)) return *object;
  for (const ObjectPtr& needed : object->needs) describe(needed);
  if (object->place.memory) describe(object->place.memory);
  add(object);
  if (object->encoded.empty()) return *object;
  if (can_be_described(*object)) ask_device_about(*object);
  for (const CodePtr& code : object->codes) {
    if (codes_.insert(code->hash).second) steps_.add_code(code);
  }
  if (object->type == VK_OBJECT_TYPE_PIPELINE) describe_shaders(*object);
  steps_.add(created_step(*object));
  if (!object->name.empty()) note_name(*object);
  if (std::ranges::any_of(object->layouts, std::identity())) note_layouts(*object);
  if (!object->lack.empty() && object->type != VK_OBJECT_TYPE_DEVICE) {
    steps_.add(steps::Missed{
        {.kind = GapKind::Unsupported, .reason = text("object {}: {}", object->id, object->lack)}});
  }
  return *object;
}

void Describer::describe_shaders(const Object& pipeline) {
  for (const auto& shader : pipeline.facts<Pipeline>().shaders) {
    const Hash hash = shader->code->hash;
    if (codes_.insert(hash).second) steps_.add_code(shader->code);
    if (shaders_.insert(hash).second)
      steps_.add(steps::Shader{hash, std::string(stage_name(shader->stage)),
                               shader->info.order_dependent});
  }
}

Object& Describer::describe_set(LiveSet& live) {
  std::shared_ptr<DescribedSet> set;
  std::optional<uint32_t> variable_count;
  {
    const std::lock_guard lock(live.lock);
    if (live.id == ObjectId::None) live.id = new_id();
    if (Object* known = find(live.id)) return *known;
    set = std::make_shared<DescribedSet>();
    set->id = live.id;
    set->needs = {live.layout};
    variable_count = live.variable_count;
  }
  set->type = VK_OBJECT_TYPE_DESCRIPTOR_SET;
  set->handle = live.key;
  set->live = &live;
  const VkDescriptorSetVariableDescriptorCountAllocateInfo counts{
      .sType = kTagOf<decltype(counts)>,
      .descriptorSetCount = 1,
      .pDescriptorCounts = variable_count ? &*variable_count : nullptr};
  const auto layout = handle_from<VkDescriptorSetLayout>(bits_of(set->needs[0].get()));
  const VkDescriptorSetAllocateInfo info{.sType = kTagOf<decltype(info)>,
                                         .pNext = variable_count ? &counts : nullptr,
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout};
  IdNamer namer;
  set->encoded = api::encode_info(&info, namer);
  return describe(set);
}

const ObjectPtr& Describer::live_object(VkObjectType type, uint64_t handle) {
  ObjectPtr& found = recent_[(handle * 0x9e3779b97f4a7c15 >> 32) % recent_.size()];
  if (!found || found->handle != handle || found->type != type || !found->alive)
    found = device_->registry.find(type, handle);
  return found;
}

uint64_t Describer::described_if_current(VkObjectType type, uint64_t handle, uint64_t next_id) {
  const ObjectPtr& found = live_object(type, handle);
  if (!found || std::to_underlying(found->id) >= next_id) return 0;
  return find(found->id) || can_be_described(*found) ? bits_of(&describe(found)) : 0;
}

void Describer::reach(Object& reached, const SetBinding& binding) {
  auto& set = static_cast<DescribedSet&>(reached);
  auto& [version, round] = set.seen[binding.number];
  if (std::exchange(round, round_) == round_) return;
  update_log.catch_up();
  std::vector<LiveSlots::Run> runs;
  {
    const std::lock_guard lock(set.live->lock);
    LiveSlots& live = set.live->slots;
    if (binding.is_inline() && set.contents.bytes != live.inline_bytes())
      changes_[set.id].bytes = set.contents.bytes = live.inline_bytes();
    runs = live.changes(binding, version);
  }
  std::vector<Descriptor>& given = set.contents.slots;
  std::vector<step::Slot>* changed = nullptr;
  if (given.empty() && runs.size() == 1) {
    given.reserve(runs[0].first + runs[0].slots.size());
    set.kept.reserve(given.capacity());
  }
  LiveSlot last_live{};
  Descriptor found;
  for (const auto& [first, slots] : runs) {
    for (size_t index = first; index < first + slots.size(); ++index) {
      const LiveSlot& each = slots[index - first];
      // Large arrays are often filled with one placeholder.
      if (std::exchange(last_live, each) != each) found = describe_slot(each, binding);
      if (index >= given.size() && !each.is_written()) continue;
      if (index >= given.size()) given.resize(index + 1);
      if (std::exchange(given[index], found) == found) continue;
      if (!changed) changed = &changes_[set.id].slots;
      Descriptor& stored = changed->emplace_back(index, found).descriptor;
      set.kept.resize(given.size());
      for (size_t which = 0; uint64_t* named : {&stored.target, &stored.sampler}) {
        Object* const object = object_of(*named);
        set.kept[index][which++] = object ? object->shared_from_this() : nullptr;
        if (object) *named = std::to_underlying(object->id);
      }
    }
  }
}

Descriptor Describer::describe_slot(const LiveSlot& slot, const SetBinding& binding) {
  if (!slot.is_written()) return {};
  Descriptor found = descriptor_of(slot.type(), &slot.info, binding);
  for (const auto& [named, type] : {std::pair(&found.target, found.target_type()),
                                    std::pair(&found.sampler, VK_OBJECT_TYPE_SAMPLER)}) {
    if (*named == 0) continue;
    *named = described_if_current(type, *named, slot.next_id());
    if (*named == 0) return {};
  }
  return found;
}

std::vector<Object*> Describer::addressed() {
  std::vector<Object*> all;
  for (const ObjectPtr& buffer : device_->registry.all_of(VK_OBJECT_TYPE_BUFFER)) {
    if (has_address(*buffer) && buffer->is_usable()) all.push_back(&describe(buffer));
  }
  return all;
}

StepList Describer::take_steps() {
  for (auto& [set, changes] : std::exchange(changes_, {})) {
    changes.set = set;
    steps_.add(changes);
  }
  ++round_;
  return std::exchange(steps_, {});
}

std::vector<ObjectId> Describer::note_deaths() {
  std::vector<ObjectId> dead = take_deaths();
  std::erase_if(dead,
                [&](ObjectId id) { return !find(id) || !ends_with_its_death(find(id)->type); });
  for (const ObjectId id : dead) {
    steps_.add(steps::Destroyed{id});
    remove(id);
  }
  return dead;
}

void Describer::note_name(const Object& object) {
  if (find(object.id) && !object.encoded.empty()) steps_.add(steps::Name{object.id, object.name});
}

void Describer::note_layouts(const Object& image) {
  if (find(image.id)) steps_.add(step::Layouts{image.id, image.layouts});
}

}  // namespace fp::vk
