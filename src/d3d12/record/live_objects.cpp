#include "d3d12/record/live_objects.h"

#include <cstring>
#include <utility>

#include "d3d12/record/descriptor_shadow.h"
#include "d3d12/record/registry.h"

namespace fp::record {
namespace {

bool is_resident(Object& object) {
  const Resource* resource = object.as<Resource>();
  return (resource && resource->heap ? *resource->heap : object).residency > 0;
}

}  // namespace

TrackedResource* LiveResources::unheld(ObjectId id) {
  ObjectPtr object = registry().find(id);
  Resource* found = object ? object->as<Resource>() : nullptr;
  if (!found) return nullptr;
  kept_.push_back(std::move(object));
  return &found->tracked;
}

std::vector<TrackedResource*> LiveResources::all_unheld(const auto& ids) {
  std::vector<TrackedResource*> all;
  for (const ObjectId id : ids) {
    if (TrackedResource* alive = unheld(id)) all.push_back(alive);
  }
  return all;
}

std::vector<TrackedResource*> LiveResources::aliases(const TrackedResource& of) {
  const ObjectPtr object = registry().find(of.info.id);
  return object ? all_unheld(registry().aliases_of(*object)) : std::vector<TrackedResource*>();
}

std::vector<TrackedResource*> LiveResources::inactive() {
  return all_unheld(registry().inactive());
}

void LiveResources::set_active(TrackedResource& resource, bool active) {
  resource.state.active = active;
  registry().set_active(resource.info.id, active);
}

LiveObjects::LiveObjects(ObjectPtr device, DescribedObjects* described)
    : device_(std::move(device)), described_(described) {}

LiveObjects::Entry& LiveObjects::entry(ObjectId id) {
  const auto [found, is_new] = found_->entries.try_emplace(id);
  Entry& entry = found->second;
  if (is_new) {
    entry.hold = Hold(registry().find(id));
    if (entry.hold && described_) entry.described = &described_->describe(entry.hold.shared());
  }
  return entry;
}

Object* LiveObjects::find(ObjectId id) { return entry(id).hold.shared().get(); }

// An address that was never known may belong to a buffer that a vendor's library made.
uint64_t LiveObjects::live_address(uint64_t address) {
  return locate(address) || !registry().was_freed(*device_, address) ? address : 0;
}

uint64_t LiveObjects::live_handle(uint64_t gpu_handle) {
  return find(heap_of_handle(*device_, gpu_handle)) ? gpu_handle : 0;
}

steps::Descriptors LiveObjects::take_descriptors() {
  return {device_->id, std::exchange(changed_slots_, {})};
}

TrackedResource* LiveObjects::resource(ObjectId id) {
  Object* object = find(id);
  Resource* found = object ? object->as<Resource>() : nullptr;
  return found ? &found->tracked : nullptr;
}

template <class T>
const T* LiveObjects::learnt(ObjectId id, std::optional<T> Described::* member) {
  const Described* described = entry(id).described;
  return described && described->*member ? &*(described->*member) : nullptr;
}

const PipelineInfo* LiveObjects::pipeline(ObjectId id) { return learnt(id, &Described::pipeline); }

ObjectId LiveObjects::program_owner(const Identifier& program) {
  return registry().program_owner(*device_, program);
}

const RootSignature* LiveObjects::root_signature(ObjectId id) {
  return learnt(id, &Described::root_signature);
}

const CommandSignatureInfo* LiveObjects::command_signature(ObjectId id) {
  return learnt(id, &Described::command_signature);
}

const DescriptorHeapInfo* LiveObjects::descriptor_heap(ObjectId id) {
  Object* object = find(id);
  const DescriptorHeap* heap = object ? object->as<DescriptorHeap>() : nullptr;
  return heap ? &heap->info : nullptr;
}

Descriptor LiveObjects::descriptor(ObjectId heap, uint32_t index) {
  const Entry& owner = entry(heap);
  Descriptor view = read_slot(*owner.hold->as<DescriptorHeap>(), index);
  if (view.kind == DescriptorKind::Unwritten) return view;
  if (view.kind == DescriptorKind::Cbv && view.has_desc) {
    // Another buffer may have taken the address since the slot was last written to the capture.
    view.resource = locate(view.cbv.BufferLocation).value_or(BufferPlace{}).buffer;
  }
  // A slot that no shader uses may name memory that is evicted, which a copy must not touch.
  if (Object* named = find(view.resource); named && !is_resident(*named)) return {};
  if (view.second != ObjectId::None) find(view.second);
  Descriptor& written =
      owner.described->slots[index / Described::kGroup][index % Described::kGroup];
  // Padding can only make a slot be written twice.
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
  if (std::memcmp(&written, &view, sizeof view) != 0) {
    written = view;
    changed_slots_.push_back({heap, index, view});
  }
  return view;
}

std::optional<BufferPlace> LiveObjects::locate(uint64_t address) {
  const auto [place, is_new] = found_->places.try_emplace(address);
  if (is_new) {
    place->second = registry().locate(*device_, address);
    if (place->second && !find(place->second->buffer)) place->second.reset();
  }
  return place->second;
}

std::string LiveObjects::name(ObjectId id) {
  const Object* object = find(id);
  return object ? registry().name_of(*object) : "";
}

}  // namespace fp::record
