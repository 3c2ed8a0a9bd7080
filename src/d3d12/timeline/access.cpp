#include "d3d12/timeline/access.h"

#include "d3d12/timeline/views.h"

namespace fp {

std::pair<ObjectId, Range> in_memory(const Access& access) {
  const ResourceInfo& info = access.resource->info;
  const uint64_t first = info.heap_offset + access.region.first;
  return {info.heap == ObjectId::None ? info.id : info.heap, {first, first + access.region.count}};
}

void Accesses::add_whole(ObjectId id, Use use) {
  const TrackedResource* resource = objects_.resource(id);
  for (uint32_t index = 0; resource && index < resource->state.subresources.size(); ++index) {
    add_subresource(id, index, use);
  }
}

void Accesses::add_subresource(ObjectId id, uint32_t subresource, Use use) {
  TrackedResource* resource = objects_.resource(id);
  if (!resource || subresource >= resource->state.subresources.size()) return;
  all_.push_back({resource, whole_subresource(id, resource->info.desc, subresource), use});
}

void Accesses::add_bytes(ObjectId id, uint64_t offset, uint64_t size, Use use) {
  TrackedResource* buffer = objects_.resource(id);
  if (!buffer) return;
  constexpr auto kStructures = D3D12_RESOURCE_STATE_RAYTRACING_ACCELERATION_STRUCTURE;
  if (buffer->state.subresources[0].state == kStructures) {
    use.state = kStructures;
    size = 1;
  }
  for (const Region& region : buffer_regions(id, buffer->info.desc, offset, size)) {
    all_.push_back({buffer, region, use});
  }
}

void Accesses::add_address(uint64_t address, uint64_t size, Use use) {
  if (address == 0) return;
  if (const auto place = objects_.locate(address))
    add_bytes(place->buffer, place->offset, size, use);
}

void Accesses::add_structure(uint64_t address, Use use) {
  use.state = D3D12_RESOURCE_STATE_RAYTRACING_ACCELERATION_STRUCTURE;
  add_address(address, 1, use);
}

void Accesses::add_view(const Descriptor& view, Use use) {
  TrackedResource* resource = objects_.resource(view.resource);
  if (!resource) return;
  const D3D12_RESOURCE_DESC& desc = resource->info.desc;
  for (const Region& region : view_regions(view, desc)) {
    const bool read_only = is_read_only_plane(view, place_of(desc, region.subresource).plane);
    all_.push_back({resource, region, read_only ? Use{D3D12_RESOURCE_STATE_DEPTH_READ} : use,
                    view_format(view)});
  }
}

}  // namespace fp
