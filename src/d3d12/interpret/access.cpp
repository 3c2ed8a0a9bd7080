#include "d3d12/interpret/access.h"

#include "d3d12/interpret/subresources.h"
#include "d3d12/interpret/views.h"
#include "format/texel_format.h"

namespace fp {

std::pair<ObjectId, Range> in_memory(const Access& access) {
  const ResourceInfo& info = access.resource->info;
  const uint64_t first = info.heap_offset + access.region.first;
  return {info.heap == ObjectId::None ? info.id : info.heap, {first, first + access.region.count}};
}

Range parts_of(const Access& access) {
  const Region& region = access.region;
  return is_buffer(access.resource->info.desc) ? Range{region.first, region.first + region.count}
                                               : Range{region.subresource, region.subresource + 1};
}

void Accesses::add_whole(ObjectId id, Use use) {
  const TrackedResource* resource = objects_->resource(id);
  for (uint32_t index = 0; resource && index < resource->state.subresources.size(); ++index) {
    add_subresource(id, index, use);
  }
}

void Accesses::add_subresource(ObjectId id, uint32_t subresource, Use use) {
  TrackedResource* resource = objects_->resource(id);
  if (!resource || subresource >= resource->state.subresources.size()) return;
  all_.push_back({resource, whole_subresource(id, resource->info.desc, subresource), use});
}

void Accesses::add_bytes(ObjectId id, uint64_t offset, uint64_t size, Use use) {
  TrackedResource* buffer = objects_->resource(id);
  if (!buffer) return;
  constexpr auto kStructures = D3D12_RESOURCE_STATE_RAYTRACING_ACCELERATION_STRUCTURE;
  if (buffer->state.subresources[0].state == kStructures) {
    use.state = kStructures;
    size = 1;
  }
  if (const std::optional<Region> region = buffer_region(id, buffer->info.desc, offset, size))
    all_.push_back({buffer, *region, use});
}

void Accesses::add_address(uint64_t address, uint64_t size, Use use) {
  if (address == 0) return;
  const size_t before = all_.size();
  if (const auto place = objects_->locate(address))
    add_bytes(place->buffer, place->offset, size, use);
  if (all_.size() > before) all_.back().by_address = true;
}

void Accesses::add_structure(uint64_t address, Use use) {
  use.state = D3D12_RESOURCE_STATE_RAYTRACING_ACCELERATION_STRUCTURE;
  add_address(address, 1, use);
}

void Accesses::add_view(const Descriptor& view, Use use) {
  TrackedResource* resource = objects_->resource(view.resource);
  if (!resource) return;
  const D3D12_RESOURCE_DESC& desc = resource->info.desc;
  const auto add = [&](const Region& region) {
    const bool read_only = view.kind == DescriptorKind::Dsv &&
                           is_read_only_plane(view, place_of(desc, region.subresource).plane);
    all_.push_back({resource, region,
                    read_only ? reading(use.role, D3D12_RESOURCE_STATE_DEPTH_READ) : use,
                    view_format(view)});
  };
  visit_regions(view, desc, std::cref(add));
}

void Accesses::add_targets(std::span<const Descriptor> views) {
  for (const Descriptor& view : views) add_view(view, target_use(view));
}

void Accesses::keep_seen_plane(const Descriptor& view) {
  if (all_.empty() || view.kind != DescriptorKind::Srv) return;
  const D3D12_RESOURCE_DESC& desc = all_[0].resource->info.desc;
  const uint32_t plane = std::min(plane_seen(view), plane_count(desc.Format) - 1);
  std::erase_if(all_, [&](const Access& each) {
    return place_of(desc, each.region.subresource).plane != plane;
  });
}

Use target_use(const Descriptor& view, Role role) {
  return writing(role, view.kind == DescriptorKind::Dsv ? D3D12_RESOURCE_STATE_DEPTH_WRITE
                                                        : D3D12_RESOURCE_STATE_RENDER_TARGET);
}

}  // namespace fp
