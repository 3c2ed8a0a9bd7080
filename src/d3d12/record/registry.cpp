#include "d3d12/record/registry.h"

#include <utility>

namespace fp::record {
namespace {

void for_programs(Object& object, auto visit) {
  const Creation* creation = object.as<Creation>();
  if (!creation || !creation->exports) return;
  for (const Export& each : creation->exports->all) {
    if (each.is_program())
      visit(object.device->as<Device>()->programs, std::pair(each.identifier, object.id));
  }
}

}  // namespace

Registry& registry() {
  // Never destroyed: the program may release objects while the process ends.
  static auto* const only = new Registry;
  return *only;
}

void Registry::add(const ObjectPtr& object) {
  const std::lock_guard lock(mutex_);
  const ObjectId id = object->id = ObjectId{++last_id_};
  live_.emplace(id, object);
  if (auto* resource = object->as<Resource>()) {
    ResourceInfo& info = resource->tracked.info;
    info.id = id;
    if (info.address)
      object->device->as<Device>()->addresses.add(id, info.address, info.desc.Width);
    if (resource->heap) resource->heap->as<Heap>()->placed.add(id, info.in_heap());
    if (!resource->tracked.state.active) inactive_.insert(id);
  } else if (auto* heap = object->as<DescriptorHeap>()) {
    heap->info.id = id;
  } else if (object->as<Queue>()) {
    object->device->as<Device>()->queues.push_back(id);
  }
  for_programs(*object, [](auto& programs, auto program) { programs.insert(program); });
}

void Registry::remove(Object& object) {
  const ObjectPtr alive = object.shared_from_this();
  const std::lock_guard lock(mutex_);
  if (live_.erase(object.id) == 0) return;
  if (auto* resource = object.as<Resource>()) {
    const ResourceInfo& info = resource->tracked.info;
    if (info.address) {
      Device& device = *object.device->as<Device>();
      device.addresses.remove(object.id);
      device.freed_addresses.add({info.address, info.address + info.desc.Width});
      // Another buffer may share the memory.
      auto structure = device.structures.lower_bound(info.address);
      while (structure != device.structures.end() &&
             structure->first < info.address + info.desc.Width) {
        structure = device.addresses.find(structure->first) ? std::next(structure)
                                                            : device.structures.erase(structure);
      }
    }
    if (resource->heap) resource->heap->as<Heap>()->placed.remove(object.id, info.in_heap());
    inactive_.erase(object.id);
  } else if (object.as<Queue>()) {
    std::erase(object.device->as<Device>()->queues, object.id);
  }
  for_programs(object, [](auto& programs, auto program) { programs.erase(program); });
  if (object.watched) changes_.push_back({object.id});
}

void Registry::rename(Object& object, std::string name) {
  const std::lock_guard lock(mutex_);
  object.name = std::move(name);
  if (object.watched) changes_.push_back({object.id, object.name});
}

ObjectPtr Registry::find(ObjectId id) {
  const std::lock_guard lock(mutex_);
  const auto found = live_.find(id);
  return found == live_.end() ? nullptr : found->second;
}

std::string Registry::name_of(const Object& object) {
  const std::lock_guard lock(mutex_);
  return object.name;
}

std::vector<ObjectId> Registry::aliases_of(Object& resource) {
  const ObjectPtr& heap = resource.as<Resource>()->heap;
  if (!heap) return {};
  const std::lock_guard lock(mutex_);
  if (!live_.contains(resource.id)) return {};
  return heap->as<Heap>()->placed.others_in(resource.as<Resource>()->tracked.info.in_heap(),
                                            resource.id);
}

void Registry::set_active(ObjectId resource, bool active) {
  const std::lock_guard lock(mutex_);
  if (active) inactive_.erase(resource);
  if (!active && live_.contains(resource)) inactive_.insert(resource);
}

std::unordered_set<ObjectId> Registry::inactive() {
  const std::lock_guard lock(mutex_);
  return inactive_;
}

std::vector<ObjectId> Registry::queues_of(Object& device) {
  const std::lock_guard lock(mutex_);
  return device.as<Device>()->queues;
}

BufferStretch Registry::stretch_at(Object& device, uint64_t address) {
  const std::lock_guard lock(mutex_);
  return device.as<Device>()->addresses.stretch_at(address);
}

bool Registry::was_freed(Object& device, uint64_t address) {
  const std::lock_guard lock(mutex_);
  return device.as<Device>()->freed_addresses.missing({address, address + 1}).empty();
}

ObjectId Registry::program_owner(Object& device, const Identifier& program) {
  const std::lock_guard lock(mutex_);
  const auto& programs = device.as<Device>()->programs;
  auto found = programs.upper_bound({program, ObjectId{UINT64_MAX}});
  return found != programs.begin() && (--found)->first == program ? found->second : ObjectId::None;
}

void Registry::set_structure(Object& device, Range addresses,
                             std::shared_ptr<const StructureBuild> build) {
  const std::lock_guard lock(mutex_);
  auto& structures = device.as<Device>()->structures;
  structures.erase(structures.lower_bound(addresses.first), structures.lower_bound(addresses.end));
  if (build) structures[addresses.first] = std::move(build);
}

std::shared_ptr<const StructureBuild> Registry::structure_at(Object& device, uint64_t address) {
  const std::lock_guard lock(mutex_);
  const auto& structures = device.as<Device>()->structures;
  const auto found = structures.find(address);
  return found == structures.end() ? nullptr : found->second;
}

void Registry::watch(Object& object, bool watched) {
  const std::lock_guard lock(mutex_);
  object.watched = watched;
}

std::vector<Registry::Change> Registry::take_changes() {
  const std::lock_guard lock(mutex_);
  return std::exchange(changes_, {});
}

}  // namespace fp::record
