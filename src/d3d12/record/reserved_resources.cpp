#include "d3d12/record/reserved_resources.h"

#include "d3d12/api/calls.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/plan/copies.h"
#include "d3d12/record/registry.h"

namespace fp::record {
namespace {

// Null unless it is a reserved resource. The program holds it during its call.
TileMap* tiles_of(ID3D12Resource* named) {
  const ObjectPtr object = registry().find(api::id_of(named));
  Resource* resource = object ? object->as<Resource>() : nullptr;
  if (!resource || !resource->tracked.info.reserved) return nullptr;
  if (!resource->tiles) {
    UINT count = resource->tracked.state.subresources.size();
    std::vector<D3D12_SUBRESOURCE_TILING> subresources(count);
    D3D12_PACKED_MIP_INFO packed{};
    object->device->real_as<ID3D12Device>()->GetResourceTiling(object->real_as<ID3D12Resource>(),
                                                               nullptr, &packed, nullptr, &count, 0,
                                                               subresources.data());
    resource->tiles = std::make_unique<TileMap>(subresources, packed);
  }
  return resource->tiles.get();
}

// A tile whose heap is gone counts as unmapped.
steps::Tiles take_changes(Described& described, const TileMap& tiles, LiveObjects& live) {
  steps::Tiles changes{described.object->id};
  std::map<Tile, TileMemory> now;
  for (const auto& [tile, memory] : tiles.mapped()) {
    if (live.find(memory.heap)) now.emplace_hint(now.end(), tile, memory);
  }
  for (const auto& [tile, memory] : described.tiles) {
    if (!now.contains(tile)) changes.mappings.push_back({tile});
  }
  for (const auto& [tile, memory] : now) {
    if (described.tiles[tile] != memory) changes.mappings.push_back({tile, memory});
  }
  described.tiles = std::move(now);
  return changes;
}

}  // namespace

void follow_tile_mappings(ByteView encoded) {
  api::Arena arena;
  api::Translator untranslated;
  ByteReader in(encoded);
  const api::Call call = api::decode(in, arena, untranslated);
  const auto* update = call.as<api::queue::UpdateTileMappings>();
  const auto* copy = call.as<api::queue::CopyTileMappings>();
  if (update) {
    if (TileMap* tiles = tiles_of(update->pResource)) tiles->update(*update);
  } else if (copy) {
    TileMap* to = tiles_of(copy->pDstResource);
    if (const TileMap* from = tiles_of(copy->pSrcResource); to && from) to->copy(*copy, *from);
  }
}

steps::Tiles save_tiles(Described& described, const ResourceUse& use, LiveObjects& live,
                        InitialContents& initial, Plan& plan) {
  const Resource& resource = *described.object->as<Resource>();
  if (!resource.tiles) return {};
  const ResourceInfo& info = resource.tracked.info;
  steps::Tiles changes = take_changes(described, *resource.tiles, live);
  if (!changes.mappings.empty()) initial.forget(info.id);
  for (const auto& change : changes.mappings) described.known_tiles.erase(change.tile);

  // CopyTiles serves only plain textures. The rest is copied like any other resource.
  const bool plain = info.desc.SampleDesc.Count == 1 &&
                     !(info.desc.Flags & D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL);
  ResourceUse untiled{.has_contents = use.has_contents, .active = use.active};
  const auto add_if_used = [&](Range part) {
    if (use.parts.overlaps(part)) untiled.parts.add(part);
  };
  for (const auto& [tile, memory] : described.tiles) {
    const uint32_t index = tile.subresource;
    if (is_buffer(info.desc)) {
      add_if_used({tile.x * kTileBytes, (tile.x + 1) * kTileBytes});
    } else if (resource.tiles->is_packed(index)) {
      const uint32_t end = index + info.desc.MipLevels - place_of(info.desc, index).mip;
      for (uint32_t mip = index; mip < end; ++mip) add_if_used({mip, mip + 1});
    } else if (!plain) {
      add_if_used({index, index + 1});
    } else if (use.parts.missing({index, index + 1}).empty() &&
               described.known_tiles.insert(tile).second) {
      auto copy = copy_from(resource.tracked, {info.id, index, tile.place()},
                            resource.tracked.state, D3D12_COMMAND_LIST_TYPE_DIRECT);
      if (!copy) {
        plan.gaps.push_back(copy.error());
        continue;
      }
      copy->kind = CopyKind::Tile;
      copy->staging = kTileBytes;
      plan.copies.push_back(*copy);
    }
  }
  initial.add_unknown(resource.tracked, untiled, plan);
  return changes;
}

}  // namespace fp::record
