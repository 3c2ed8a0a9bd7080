#include "d3d12/check/descriptor_check.h"

#include <algorithm>

#include "base/text.h"

namespace fp {
namespace {

// A longer array is a bindless one in all but name: most of its slots are not meant for this draw.
constexpr uint32_t kLongestArray = 64;

std::string_view descriptor_noun(DescriptorKind kind) {
  switch (kind) {
    case DescriptorKind::Cbv: return "a CBV";
    case DescriptorKind::Srv: return "an SRV";
    case DescriptorKind::Uav:
    case DescriptorKind::Feedback: return "a UAV";
    case DescriptorKind::Sampler: return "a sampler";
    default: return "a target's view";
  }
}

char register_letter(D3D12_DESCRIPTOR_RANGE_TYPE type) {
  switch (type) {
    case D3D12_DESCRIPTOR_RANGE_TYPE_SRV: return 't';
    case D3D12_DESCRIPTOR_RANGE_TYPE_UAV: return 'u';
    case D3D12_DESCRIPTOR_RANGE_TYPE_CBV: return 'b';
    default: return 's';
  }
}

}  // namespace

struct DescriptorCheck::Place {
  const CheckedCall& call;
  const Binding& binding;
  uint32_t element = 0;          // Of the array.
  std::optional<uint64_t> slot;  // Of the heap.

  Use use() const {
    Use use = use_of(*binding.reach);
    if (!call.surely_runs()) use.certainty = std::max(use.certainty, Certainty::Indexed);
    return use;
  }
};

bool DescriptorCheck::add_shaders(const CheckedCall& call, std::vector<Touch>& out) {
  const Action& action = call.action;
  // State objects are not followed, nor are the views that records set.
  const PipelineInfo* pipeline = objects_.pipeline(action.state.pipeline.value.plain);
  if (!pipeline || !objects_.root_signature(action.root().signature.value) ||
      (action.indirect && action.indirect->sets_root_view()))
    return false;

  bool whole = std::ranges::all_of(pipeline->shaders, [](const auto& shader) {
    return shader->readable && !shader->info.indexes_heaps;
  });
  for (const Binding& binding : bindings_->of(action)) {
    const Reach& reach = *binding.reach;
    const bool in_table = reach.source == Reach::Source::Table;
    if (!reach.shader->readable || (!in_table && reach.source != Reach::Source::RootView)) continue;
    const Place place{call, binding};
    if (binding.argument == 0) {
      // A root view that a branch keeps the shader from is often set to 0 on purpose.
      const bool on_purpose = !in_table && binding.set_by != kNoCall;
      report(place, FindingKind::UnwrittenDescriptor, !on_purpose, ObjectId::None,
             on_purpose ? "is set to address 0" : "is not set");
    } else if (in_table) {
      whole &= add_table(place, out);
    } else {
      add_address(place, binding.argument, binding.root_view_bytes, out);
    }
  }
  return whole;
}

void DescriptorCheck::check_view(const Descriptor& view, EventSite at, EventSite bound_at) {
  if (!is_dead(view.resource)) return;
  findings_.add({FindingKind::DeadResource, true, at, bound_at, view.resource},
                [] { return "The view that it writes to names a resource that was destroyed."; });
}

void DescriptorCheck::see(const steps::Resource& resource) {
  overlapping_.erase(resource.info.heap);
  dead_slots_.clear();
}

void DescriptorCheck::see(const steps::Destroyed& destroyed) {
  const TrackedResource* dead = objects_.resource(destroyed.id);
  if (!dead) return;
  if (dead->info.address != 0) freed_.add(destroyed.id, dead->info.address, dead->info.desc.Width);
  overlapping_.erase(dead->info.heap);
  dead_slots_.clear();
}

void DescriptorCheck::add_plain(std::vector<Access> accesses, std::vector<Touch>& out) {
  std::erase_if(accesses, [&](const Access& access) {
    const ResourceInfo& info = access.resource->info;
    if (!access.by_address || info.heap == ObjectId::None) return false;
    const auto [known, is_new] = overlapping_[info.heap].try_emplace(info.id);
    if (is_new)
      known->second = std::ranges::any_of(objects_.aliases(*access.resource),
                                          [](auto* other) { return is_buffer(other->info.desc); });
    return known->second;
  });
  add_touches(accesses, out);
}

bool DescriptorCheck::add_table(const Place& place, std::vector<Touch>& out) {
  const Reach& reach = *place.binding.reach;
  const DescriptorHeapInfo* heap = place.binding.heap;
  if (!place.binding.first_slot) {
    report(place, FindingKind::OutOfHeap, true, ObjectId::None,
           heap ? "is a table outside the bound heap" : "is a table, but no live heap is bound");
    return true;
  }
  const uint64_t first = *place.binding.first_slot;
  const uint32_t size = heap->desc.NumDescriptors;
  if (reach.count > kLongestArray && first < size) {
    find_dead_slot(place, heap->id, {first, first + reach.count});
    return false;
  }
  for (uint32_t element = 0; element < reach.count; ++element) {
    const Place slot{place.call, place.binding, element, first + element};
    if (first + element >= size) {
      report(slot, FindingKind::OutOfHeap, true, ObjectId::None,
             text("lies past the heap's {} slots", size));
      break;
    }
    add_slot(slot, objects_.descriptor(heap->id, first + element), out);
  }
  return true;
}

void DescriptorCheck::add_slot(const Place& place, const Descriptor& view,
                               std::vector<Touch>& out) {
  const Reach& reach = *place.binding.reach;
  if (view.kind == DescriptorKind::Unwritten) {
    report(place, FindingKind::UnwrittenDescriptor, true, ObjectId::None,
           "was never written, or names evicted memory");
  } else if (!fits(view, reach)) {
    report(place, FindingKind::WrongDescriptorType, true, view.resource,
           text("holds {}, not {}", descriptor_noun(view.kind),
                descriptor_noun(kind_expected(reach))));
  } else if (view.kind == DescriptorKind::Cbv) {
    if (view.has_desc && view.cbv.BufferLocation != 0) {
      add_address(place, view.cbv.BufferLocation, view.cbv.SizeInBytes, out);
    }
  } else if (is_dead(view.resource)) {
    report(place, FindingKind::DeadResource, true, view.resource,
           "names a resource that was destroyed");
  } else if (reach.counted && is_dead(view.second)) {
    report(place, FindingKind::DeadResource, true, view.second,
           "names a counter that was destroyed");
  } else {
    Accesses found(objects_);
    add_descriptor(view, place.use(), found);
    found.keep_seen_plane(view);
    add_counter(view, reach, place.use(), found);
    add_plain(std::move(found.all()), out);
  }
}

void DescriptorCheck::add_address(const Place& place, uint64_t address, uint64_t size,
                                  std::vector<Touch>& out) {
  if (objects_.locate(address)) {
    Accesses found(objects_);
    found.add_address(address, size, place.use());
    add_plain(std::move(found.all()), out);
  } else if (const auto freed = freed_.find(address)) {
    report(place, FindingKind::DeadResource, true, freed->buffer,
           "points into a buffer that was destroyed");
  } else {
    // A vendor's library may have made one.
    report(place, FindingKind::DeadResource, false, ObjectId::None,
           text("points at {:#x}, where the program has no buffer", address));
  }
}

void DescriptorCheck::find_dead_slot(Place place, ObjectId heap, Range slots) {
  const DescriptorKind kind = kind_expected(*place.binding.reach);
  const auto [dead, is_new] = dead_slots_.try_emplace({heap, kind});
  if (is_new) {
    objects_.slots().for_each(heap, {0, UINT64_MAX}, [&](uint32_t index, const Descriptor& view) {
      if (view.kind == kind && is_dead(view.resource)) dead->second.insert(index);
    });
  }
  const auto found = dead->second.lower_bound(static_cast<uint32_t>(slots.first));
  if (found == dead->second.end() || *found >= slots.end) return;
  place.slot = *found;
  place.element = static_cast<uint32_t>(*found - slots.first);
  report(place, FindingKind::DeadResource, false, objects_.descriptor(heap, *found).resource,
         "names a resource that was destroyed");
}

bool DescriptorCheck::is_dead(ObjectId resource) {
  return resource != ObjectId::None && !objects_.resource(resource);
}

void DescriptorCheck::report(const Place& place, FindingKind kind, bool certain, ObjectId resource,
                             std::string_view fault) {
  const Reach& reach = *place.binding.reach;
  const bool declared = place.use().certainty == Certainty::Declared;
  findings_.add({kind, certain && declared, place.call.at, place.call.site_of(place.binding.set_by),
                 resource, reach.shader->hash, uint64_t{reach.parameter} << 32 | reach.offset},
                [&] {
                  return text("Register {}{} of space {} (root parameter {}{}) {}.{}",
                              register_letter(reach.type), reach.first_register + place.element,
                              reach.space, reach.parameter,
                              place.slot ? text(", heap slot {}", *place.slot) : "", fault,
                              declared ? "" : " That is fine if no thread uses it.");
                });
}

}  // namespace fp
