#include "d3d12/check/descriptor_check.h"

#include <algorithm>

#include "base/text.h"
#include "d3d12/timeline/bound_accesses.h"
#include "d3d12/timeline/views.h"
#include "format/texel_format.h"

namespace fp {
namespace {

// A longer array is a bindless one in all but name: most of its slots are not meant for this draw.
constexpr uint32_t kLongestArray = 64;

DescriptorKind kind_for(D3D12_DESCRIPTOR_RANGE_TYPE type) {
  switch (type) {
    case D3D12_DESCRIPTOR_RANGE_TYPE_SRV: return DescriptorKind::Srv;
    case D3D12_DESCRIPTOR_RANGE_TYPE_UAV: return DescriptorKind::Uav;
    case D3D12_DESCRIPTOR_RANGE_TYPE_CBV: return DescriptorKind::Cbv;
    default: return DescriptorKind::Sampler;
  }
}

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

// The timeline takes a shader resource view to cover every plane.
void keep_viewed_plane(const Descriptor& view, std::vector<Access>& accesses) {
  if (accesses.empty() || view.kind != DescriptorKind::Srv) return;
  const D3D12_RESOURCE_DESC& desc = accesses.front().resource->info.desc;
  if (is_buffer(desc) || plane_count(desc.Format) < 2) return;
  const DXGI_FORMAT format = view_format(view);
  uint32_t plane =
      format == DXGI_FORMAT_X24_TYPELESS_G8_UINT || format == DXGI_FORMAT_X32_TYPELESS_G8X24_UINT;
  if (!has_stencil(desc.Format) && view.has_desc) {
    plane = view.srv.ViewDimension == D3D12_SRV_DIMENSION_TEXTURE2DARRAY
                ? view.srv.Texture2DArray.PlaneSlice
                : view.srv.Texture2D.PlaneSlice;
  }
  std::erase_if(accesses, [&](const Access& access) {
    return place_of(desc, access.region.subresource).plane != plane;
  });
}

}  // namespace

struct DescriptorCheck::Place {
  const BoundCall& call;
  const Reach& reach;
  uint32_t element = 0;          // Of the array.
  std::optional<uint64_t> slot;  // Of the heap.

  Use use() const {
    Use use = use_of(reach);
    if (!call.runs) use.certainty = std::max(use.certainty, Certainty::Indexed);
    return use;
  }
};

bool DescriptorCheck::add_shaders(const BoundCall& call, std::vector<Touch>& out) {
  const RootBindings& root = call.draws ? call.bindings.graphics : call.bindings.compute;
  const PipelineInfo* pipeline = objects_.pipeline(call.bindings.pipeline);
  const RootSignature* signature = objects_.root_signature(root.signature);
  if (!pipeline || !signature) return false;
  const auto [known, is_new] = reaches_.try_emplace({call.bindings.pipeline, root.signature});
  if (is_new) known->second = reach_of(*pipeline, *signature);

  bool whole = std::ranges::all_of(pipeline->shaders, [](const auto& shader) {
    return shader->readable && !shader->info.indexes_heaps;
  });
  for (const Reach& reach : known->second) {
    if (!reach.shader->readable) continue;
    const Place place{call, reach};
    const uint64_t argument = root.arguments[reach.parameter];
    if (argument == 0) {
      // A root view that a branch keeps the shader from is often set to 0 on purpose.
      const bool on_purpose = !reach.in_table && call.set_at[reach.parameter].event != 0;
      report(place, FindingKind::UnwrittenDescriptor, !on_purpose, ObjectId::None,
             on_purpose ? "is set to address 0" : "is not set");
    } else if (reach.in_table) {
      whole &= add_table(place, argument, out);
    } else {
      const bool constants = reach.type == D3D12_DESCRIPTOR_RANGE_TYPE_CBV;
      add_address(place, argument, constants ? kLargestConstantBuffer : Accesses::kToTheEnd, out);
    }
  }
  return whole;
}

void DescriptorCheck::check_view(const Descriptor& view, EventSite at, EventSite bound_at) {
  if (!is_dead(view.resource)) return;
  findings_.add({FindingKind::DeadResource, true, at, bound_at, view.resource},
                [] { return "The view that it writes to names a resource that was destroyed."; });
}

void DescriptorCheck::see(const records::Resource& resource) {
  overlapping_.erase(resource.info.heap);
  dead_slots_.clear();
}

void DescriptorCheck::see(const records::Destroyed& destroyed) {
  const TrackedResource* dead = objects_.resource(destroyed.id);
  if (!dead) return;
  if (dead->info.address != 0) freed_.add(destroyed.id, dead->info.address, dead->info.desc.Width);
  overlapping_.erase(dead->info.heap);
  dead_slots_.clear();
}

void DescriptorCheck::add_by_address(std::span<const Access> accesses, std::vector<Touch>& out) {
  for (const Access& access : accesses) {
    const ResourceInfo& info = access.resource->info;
    if (info.heap != ObjectId::None) {
      const auto [known, is_new] = overlapping_[info.heap].try_emplace(info.id);
      if (is_new) {
        known->second = std::ranges::any_of(objects_.aliases(*access.resource), [](auto* other) {
          return is_buffer(other->info.desc);
        });
      }
      if (known->second) continue;
    }
    add_touches({&access, 1}, out);
  }
}

bool DescriptorCheck::add_table(const Place& place, uint64_t handle, std::vector<Touch>& out) {
  const Reach& reach = place.reach;
  const DescriptorHeapInfo* heap =
      bound_heap(place.call.bindings, reach.type == D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER);
  const std::optional<uint32_t> start = heap ? heap->index_of(handle) : std::nullopt;
  if (!start) {
    report(place, FindingKind::OutOfHeap, true, ObjectId::None,
           heap ? "is a table outside the bound heap" : "is a table, but no live heap is bound");
    return true;
  }
  const uint64_t first = uint64_t{*start} + reach.offset;
  const uint32_t size = heap->desc.NumDescriptors;
  if (reach.count > kLongestArray && first < size) {
    find_dead_slot(place, heap->id, {first, first + reach.count});
    return false;
  }
  for (uint32_t element = 0; element < reach.count; ++element) {
    const Place slot{place.call, reach, element, first + element};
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
  const DescriptorKind wanted = kind_for(place.reach.type);
  if (view.kind == DescriptorKind::Feedback && wanted == DescriptorKind::Uav) return;
  if (view.kind == DescriptorKind::Unwritten) {
    report(place, FindingKind::UnwrittenDescriptor, true, ObjectId::None,
           "was never written, or names evicted memory");
  } else if (view.kind != wanted) {
    report(place, FindingKind::WrongDescriptorType, true, view.resource,
           text("holds {}, not {}", descriptor_noun(view.kind), descriptor_noun(wanted)));
  } else if (view.kind == DescriptorKind::Cbv) {
    if (view.has_desc && view.cbv.BufferLocation != 0) {
      add_address(place, view.cbv.BufferLocation, view.cbv.SizeInBytes, out);
    }
  } else if (is_dead(view.resource)) {
    report(place, FindingKind::DeadResource, true, view.resource,
           "names a resource that was destroyed");
  } else if (place.reach.counted && is_dead(view.second)) {
    report(place, FindingKind::DeadResource, true, view.second,
           "names a counter that was destroyed");
  } else if (view.kind != DescriptorKind::Sampler) {
    Accesses found(objects_);
    Use use = place.use();
    found.add_view(view, use);
    keep_viewed_plane(view, found.all());
    if (place.reach.counted && view.has_desc &&
        view.uav.ViewDimension == D3D12_UAV_DIMENSION_BUFFER) {
      use.writes = true;
      found.add_bytes(view.second, view.uav.Buffer.CounterOffsetInBytes, sizeof(uint32_t), use);
    }
    add_touches(found.all(), out);
  }
}

void DescriptorCheck::add_address(const Place& place, uint64_t address, uint64_t size,
                                  std::vector<Touch>& out) {
  if (objects_.locate(address)) {
    Accesses found(objects_);
    found.add_address(address, size, place.use());
    add_by_address(found.all(), out);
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
  const DescriptorKind kind = kind_for(place.reach.type);
  const auto [dead, is_new] = dead_slots_.try_emplace({heap, kind});
  if (is_new) {
    for (const auto& [index, view] : objects_.slots(heap)) {
      if (view.kind == kind && is_dead(view.resource)) dead->second.insert(index);
    }
  }
  const auto found = dead->second.lower_bound(static_cast<uint32_t>(slots.first));
  if (found == dead->second.end() || *found >= slots.end) return;
  place.slot = *found;
  place.element = static_cast<uint32_t>(*found - slots.first);
  report(place, FindingKind::DeadResource, false, objects_.descriptor(heap, *found).resource,
         "names a resource that was destroyed");
}

const DescriptorHeapInfo* DescriptorCheck::bound_heap(const Bindings& bindings, bool samplers) {
  for (const ObjectId id : bindings.heaps) {
    const DescriptorHeapInfo* heap = objects_.descriptor_heap(id);
    if (heap && (heap->desc.Type == D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER) == samplers) return heap;
  }
  return nullptr;
}

bool DescriptorCheck::is_dead(ObjectId resource) {
  return resource != ObjectId::None && !objects_.resource(resource);
}

void DescriptorCheck::report(const Place& place, FindingKind kind, bool certain, ObjectId resource,
                             std::string_view fault) {
  const Reach& reach = place.reach;
  const bool declared = place.use().certainty == Certainty::Declared;
  findings_.add({kind, certain && declared, place.call.at, place.call.set_at[reach.parameter],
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
