#include "vulkan/interpret/objects.h"

#include <algorithm>
#include <ranges>

#include "base/error.h"

namespace fp::vk {

void Objects::add(const ObjectPtr& object) {
  const auto enter = [&](Object& each) { quick_[place_of(each.id)] = {each.id, &each, each.type}; };
  all_[object->id] = object;
  if (2 * all_.size() <= quick_.size()) return enter(*object);
  quick_.assign(4 * quick_.size(), {});
  for (const ObjectPtr& each : all_ | std::views::values) enter(*each);
}

void Objects::remove(ObjectId id) {
  if (Quick& quick = quick_[place_of(id)]; quick.id == id) quick = {};
  all_.erase(id);
}

void Objects::clear() {
  quick_.assign(1, {});
  all_.clear();
}

Object* Objects::find(ObjectId id) const {
  if (const Quick& quick = quick_[place_of(id)]; quick.object && quick.id == id)
    return quick.object;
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
  const Quick& quick = quick_[place_of(ObjectId{stored})];
  if (quick.id == ObjectId{stored} && quick.type == type) return bits_of(quick.object);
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
  const auto found =
      std::ranges::find(set.needs, VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, &Object::type);
  return found == set.needs.end() ? nullptr : found->get();
}

}  // namespace fp::vk
