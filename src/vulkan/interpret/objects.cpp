#include "vulkan/interpret/objects.h"

#include "base/error.h"

namespace fp::vk {

Object* Objects::find(ObjectId id) const {
  const auto found = all_.find(id);
  return found == all_.end() ? nullptr : found->second.get();
}

Object& Objects::resource(ObjectId id) const {
  Object* const found = find(id);
  if (!found || !(found->is_buffer() || found->type == VK_OBJECT_TYPE_IMAGE))
    bad_input("the capture is damaged: it names resource {}, which it does not describe", id);
  return *found;
}

uint64_t Objects::handle(VkObjectType type, uint64_t stored) {
  const Object* const found = find(ObjectId{stored});
  return found && found->type == type ? bits_of(found) : 0;
}

std::vector<Object*> Objects::addressed() {
  std::vector<Object*> found;
  for (const ObjectPtr& each : all_ | std::views::values) {
    if (each->address != 0 && each->is_usable()) found.push_back(each.get());
  }
  std::ranges::sort(found, {}, &Object::id);
  return found;
}

const Object* layout_of_set(const Object& set) {
  const auto& info = *set.as<VkDescriptorSetAllocateInfo>();
  return info.descriptorSetCount == 1 ? object_of(info.pSetLayouts[0]) : nullptr;
}

}  // namespace fp::vk
