#include "d3d12/record/live_objects.h"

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
  const auto [known, is_new] = kept_.try_emplace(id);
  if (is_new) known->second = registry().find(id);
  Resource* found = known->second ? known->second->as<Resource>() : nullptr;
  return found ? &found->tracked : nullptr;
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

LiveObjects::LiveObjects(ObjectPtr device, DescribedObjects* described,
                         const InitialContents* contents)
    : device_(std::move(device)), described_(described), contents_(contents) {}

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

bool LiveObjects::look_up(const TapeSkim& skim) {
  bool is_whole = !skim.has_stray_handle;
  for (const ObjectId id : skim.objects) is_whole &= find(id) != nullptr;
  for (const uint64_t address : skim.addresses) is_whole &= live_address(address) == address;
  return is_whole;
}

void LiveObjects::write_descriptors(Journal& journal) {
  ReachedSlots::Changes changes = slots_.take_changes();
  if (changes.empty()) return;
  described_->write_later(journal, [changes = std::move(changes), device = device_->id] {
    return changes.step(device);
  });
}

TrackedResource* LiveObjects::resource(ObjectId id) {
  Object* object = find(id);
  Resource* found = object ? object->as<Resource>() : nullptr;
  return found ? &found->tracked : nullptr;
}

template <class T>
const T* LiveObjects::learnt(ObjectId id, std::optional<T> Learnt::* member) {
  const Described* described = entry(id).described;
  return described && described->learnt->*member ? &*(described->learnt->*member) : nullptr;
}

const PipelineInfo* LiveObjects::pipeline(ObjectId id) { return learnt(id, &Learnt::pipeline); }

ObjectId LiveObjects::program_owner(const Identifier& program) {
  return registry().program_owner(*device_, program);
}

const RootSignature* LiveObjects::root_signature(ObjectId id) {
  return learnt(id, &Learnt::root_signature);
}

const CommandSignatureInfo* LiveObjects::command_signature(ObjectId id) {
  return learnt(id, &Learnt::command_signature);
}

const DescriptorHeapInfo* LiveObjects::descriptor_heap(ObjectId id) {
  Object* object = find(id);
  const DescriptorHeap* heap = object ? object->as<DescriptorHeap>() : nullptr;
  return heap ? &heap->info : nullptr;
}

Descriptor LiveObjects::descriptor(ObjectId heap, uint32_t index) {
  return slots_.at(*entry(heap).described, index);
}

void LiveObjects::for_descriptors(ObjectId heap, Range slots, SlotPurpose purpose,
                                  const std::function<void(const Descriptor&)>& visit) {
  slots_.for_each(*entry(heap).described, slots, purpose, visit);
}

ReachedSlots::Resolved LiveObjects::resolved(Descriptor view) {
  if (view.kind == DescriptorKind::Cbv && view.has_desc) {
    // Another buffer may have taken the address since the slot was last written to the capture.
    view.resource = locate(view.cbv.BufferLocation).value_or(BufferPlace{}).buffer;
  }
  if (is_settled(view.resource))
    return {.view = view, .is_settled = view.kind == DescriptorKind::Srv};
  // A slot that no shader uses may name memory that is evicted, which a copy must not touch.
  if (Object* named = find(view.resource); named && !is_resident(*named)) return {};
  if (view.second != ObjectId::None) find(view.second);
  return {view};
}

std::optional<BufferPlace> LiveObjects::locate(uint64_t address) {
  if (latest_.holds(address)) return latest_.place_of(address);
  BufferStretch& stretch = found_->stretches[address / D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT];
  if (!stretch.holds(address)) {
    const BufferStretch found = registry().stretch_at(*device_, address);
    if (!found.holds(address) || (!is_settled(found.buffer) && !find(found.buffer)))
      return std::nullopt;
    stretch = found;
  }
  latest_ = stretch;
  return stretch.place_of(address);
}

std::string LiveObjects::name(ObjectId id) {
  const Object* object = find(id);
  return object ? registry().name_of(*object) : "";
}

}  // namespace fp::record
