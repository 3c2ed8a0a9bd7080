#include "vulkan/stored/stored_objects.h"

#include "base/error.h"
#include "model/overloaded.h"
#include "vulkan/interpret/resources.h"

namespace fp::vk {
namespace {

constexpr uint64_t kLargestMemory = kMiB * kMiB;
constexpr uint64_t kLongestSide = 65536;
constexpr uint64_t kMostMips = 17;
constexpr uint64_t kMostSamples = 64;
constexpr uint64_t kMostDescriptors = uint64_t{1} << 26;

void at_most(uint64_t limit, uint64_t value, std::string_view what, const Object& object) {
  if (value > 0 && value <= limit) return;
  bad_input("the capture is damaged: object {} has {} {}, and the limits are 1 and {}", object.id,
            value, what, limit);
}

void check_limits(const Object& object) {
  if (const auto* buffer = object.as<VkBufferCreateInfo>())
    at_most(kLargestMemory, buffer->size, "bytes", object);
  if (const auto* memory = object.as<VkMemoryAllocateInfo>())
    at_most(kLargestMemory, memory->allocationSize + 1, "bytes", object);
  at_most(kLargestMemory, std::max(object.place.offset, object.place.size) | 1, "bytes", object);
  const auto* const image = object.as<VkImageCreateInfo>();
  if (!image) return;
  for (const uint32_t side :
       {image->extent.width, image->extent.height, image->extent.depth, image->arrayLayers})
    at_most(kLongestSide, side, "texels a side", object);
  at_most(kMostMips, image->mipLevels, "mips", object);
  at_most(kMostSamples, static_cast<uint32_t>(image->samples), "samples", object);
}

// Finds what a description names.
class NeedsFinder : public api::Translator {
 public:
  NeedsFinder(const Objects& objects, Object& owner) : objects_(objects), owner_(owner) {}

  uint64_t handle(VkObjectType /*type*/, uint64_t stored) override {
    Object* const found = objects_.find(ObjectId{stored});
    if (found && !std::ranges::contains(owner_.needs, found, &ObjectPtr::get))
      owner_.needs.push_back(found->shared_from_this());
    return 0;
  }
  ByteView code(Hash hash) override {
    hashes.push_back(hash);
    return {};
  }

  std::vector<Hash> hashes;

 private:
  const Objects& objects_;
  Object& owner_;
};

}  // namespace

uint32_t slots_in_set(const Object& set) {
  const Object* const layout = layout_of_set(set);
  if (!layout) return 0;
  const SetLayout& facts = layout->facts<SetLayout>();
  const auto* const variable =
      find_in<VkDescriptorSetVariableDescriptorCountAllocateInfo>(set.any_info()->pNext);
  return variable && variable->descriptorSetCount == 1
             ? facts.slots_with(variable->pDescriptorCounts[0])
             : facts.slots;
}

CodePtr StoredObjects::code_named(Hash hash) {
  CodePtr& known = codes_[hash];
  if (!known) known = std::make_shared<Code>(hash, shaders_(hash));
  return known;
}

Object& StoredObjects::add(const step::Created& created) {
  const auto object = std::make_shared<Object>();
  object->id = created.id;
  object->encoded = created.info;
  object->traits = created.traits;
  object->changes_unseen = created.traits & kMapped;
  object->address = created.address;
  object->opaque_address = created.opaque_address;
  object->place = {.offset = created.offset, .size = created.size};
  if (Object* memory = find(created.memory); memory && memory->type == VK_OBJECT_TYPE_DEVICE_MEMORY)
    object->place.memory = memory->shared_from_this();

  api::Arena arena;
  NeedsFinder finder(*this, *object);
  object->type = type_made_by(api::decode_info(created.info, arena, finder)->sType);
  if (object->type == VK_OBJECT_TYPE_UNKNOWN || find(created.id))
    bad_input("the capture is damaged: object {} is of no known sort, or is made twice",
              created.id);
  for (const Hash hash : finder.hashes) object->codes.push_back(code_named(hash));
  check_limits(*object);
  if (object->type == VK_OBJECT_TYPE_IMAGE)
    object->layouts.resize(image_of(*object).subresources());
  Objects::add(object);
  return *object;
}

Object* StoredObjects::add(const step::Descriptors& descriptors) {
  Object* const set =
      object_of(handle(VK_OBJECT_TYPE_DESCRIPTOR_SET, std::to_underlying(descriptors.set)));
  if (!set) return nullptr;
  const uint64_t slots = std::min<uint64_t>(slots_in_set(*set), kMostDescriptors);
  // What is destroyed while a slot names it is kept, and is no longer alive.
  const auto held = [&](VkObjectType type, uint64_t id) {
    const uint64_t found = handle(type, id);
    if (found) set->held[found] = object_of(found)->shared_from_this();
    return found;
  };
  for (auto [index, descriptor] : descriptors.slots) {
    if (index >= slots) bad_input("the capture is damaged: set {} has no slot {}", set->id, index);
    descriptor.target = held(descriptor.target_type(), descriptor.target);
    descriptor.sampler = held(VK_OBJECT_TYPE_SAMPLER, descriptor.sampler);
    if (set->contents.slots.size() <= index) set->contents.slots.resize(index + 1);
    set->contents.slots[index] = descriptor;
  }
  if (!descriptors.bytes.empty()) set->contents.bytes = descriptors.bytes;
  return set;
}

void StoredObjects::follow(const StepBody& body) {
  std::visit(Overloaded{[&](const step::Created& created) { add(created); },
                        [&](const step::Descriptors& descriptors) { add(descriptors); },
                        [&](const step::Layouts& layouts) {
                          Object& image = resource(layouts.image);
                          if (layouts.all.size() != image.layouts.size())
                            bad_input("the capture is damaged: image {} has other layouts",
                                      image.id);
                          image.layouts = layouts.all;
                        },
                        [&](const steps::Name& name) {
                          if (Object* named = find(name.id)) named->name = name.name;
                        },
                        [&](const steps::Destroyed& destroyed) {
                          if (Object* gone = find(destroyed.id)) gone->alive = false;
                          remove(destroyed.id);
                        },
                        [&](const steps::Restart&) { clear(); }, [](const step::Contents&) {},
                        [](const step::Submission&) {}, [](const step::QueueCall&) {},
                        [](const step::Present&) {}},
             body);
}

}  // namespace fp::vk
