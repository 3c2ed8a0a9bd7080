// Clears, copies, resolves and discards.
#include "d3d12/interpret/meanings.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/interpret/tile_map.h"
#include "format/texel_format.h"

namespace fp {
namespace {

using api::id_of;
using namespace api::list;

constexpr Use kCopyFrom = reading(Role::Copy, D3D12_RESOURCE_STATE_COPY_SOURCE);
constexpr Use kCopyTo = writing(Role::Copy, D3D12_RESOURCE_STATE_COPY_DEST);

Accesses& transfers(Action& action, bool whole = false) {
  action.kind = ActionKind::Transfer;
  action.whole = whole;
  return action.named;
}

// Up to the end of its last row, behind which the program may keep something else.
std::optional<uint64_t> footprint_bytes(const D3D12_SUBRESOURCE_FOOTPRINT& shape) {
  const PlaneLayout layout = plane_layout(shape.Format, 0);
  const uint64_t rows = align_up(shape.Height, layout.block_height) / layout.block_height;
  const uint64_t blocks = align_up(shape.Width, layout.block_width) / layout.block_width;
  if (layout.block_bytes == 0 || rows * shape.Depth == 0) return std::nullopt;
  return (rows * shape.Depth - 1) * shape.RowPitch + blocks * layout.block_bytes;
}

void add_location(const D3D12_TEXTURE_COPY_LOCATION* side, Use use, Accesses& out) {
  if (!side) return;
  if (side->Type == D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX) {
    out.add_subresource(id_of(side->pResource), side->SubresourceIndex, use);
    return;
  }
  const D3D12_SUBRESOURCE_FOOTPRINT& shape = side->PlacedFootprint.Footprint;
  const uint64_t at_most = uint64_t{shape.RowPitch} * shape.Height * shape.Depth;
  out.add_bytes(id_of(side->pResource), side->PlacedFootprint.Offset,
                use.writes ? footprint_bytes(shape).value_or(at_most) : at_most, use);
}

void add_tiles(ObjectId id, const D3D12_TILED_RESOURCE_COORDINATE& start,
               const D3D12_TILE_REGION_SIZE& size, Use use, Accesses& out) {
  const TrackedResource* resource = out.objects().resource(id);
  if (!resource) return;
  const D3D12_RESOURCE_DESC& desc = resource->info.desc;
  if (is_buffer(desc))
    return out.add_bytes(id, start.X * kTileBytes, size.NumTiles * kTileBytes, use);
  // A box goes on through the slices of an array, and a run of tiles through the next subresources.
  const uint32_t step = size.UseBox ? std::max<uint32_t>(desc.MipLevels, 1) : 1;
  const uint64_t most = size.UseBox ? size.Depth : size.NumTiles;
  const uint64_t end = std::min<uint64_t>(start.Subresource + most * step, subresource_count(desc));
  for (uint64_t index = start.Subresource; index < end; index += step)
    out.add_subresource(id, index, use);
}

void copy_bytes(const auto& call, uint64_t size, Accesses& out) {
  out.add_bytes(id_of(call.pSrcBuffer), call.SrcOffset, size, kCopyFrom);
  out.add_bytes(id_of(call.pDstBuffer), call.DstOffset, size, kCopyTo);
}

void add_resolve(const auto& call, Accesses& out) {
  // Sampler feedback is decoded and encoded whole.
  const auto add_side = [&](ID3D12Resource* side, uint32_t subresource, Use use) {
    subresource == D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES
        ? out.add_whole(id_of(side), use)
        : out.add_subresource(id_of(side), subresource, use);
  };
  add_side(call.pSrcResource, call.SrcSubresource,
           reading(Role::Resolve, D3D12_RESOURCE_STATE_RESOLVE_SOURCE));
  add_side(call.pDstResource, call.DstSubresource,
           writing(Role::Resolve, D3D12_RESOURCE_STATE_RESOLVE_DEST));
  for (Access& side : out.all()) side.format = call.Format;
}

// Empty unless both are textures whose blocks have the same size.
std::optional<Shape> shape_of_source(const Action& action) {
  const std::vector<Access>& sides = action.named.all();
  if (sides.size() != 2 || is_buffer(sides[0].resource->info.desc)) return std::nullopt;
  const auto block = [](const Access& side) {
    return plane_layout(side.resource->info.desc.Format, 0).block_width;
  };
  if (block(sides[0]) != block(sides[1])) return std::nullopt;
  return shape_of(sides[0].resource->info.desc, sides[0].region);
}

D3D12_RECT rect_at(uint32_t x, uint32_t y, uint64_t width, uint64_t height) {
  return {static_cast<LONG>(x), static_cast<LONG>(y), static_cast<LONG>(x + width),
          static_cast<LONG>(y + height)};
}

void clear_target(const auto& call, Action& action) {
  Accesses& out = transfers(action, call.NumRects == 0);
  action.cleared_rects = elements(call.pRects, call.NumRects);
  if (action.views.size() == 1)
    out.add_view(action.views[0], target_use(action.views[0], Role::Clear));
}

void clear_output(const auto& call, Action& action) {
  action.kind = ActionKind::ClearOutput;
  action.whole = call.NumRects == 0;
  action.cleared_rects = elements(call.pRects, call.NumRects);
  action.cleared_handle = call.ViewGPUHandleInCurrentHeap.ptr;
  if (action.views.size() == 1)
    action.named.add_view(action.views[0],
                          writing(Role::Clear, D3D12_RESOURCE_STATE_UNORDERED_ACCESS));
}

}  // namespace

void interpret(const CopyBufferRegion& call, Action& action) {
  copy_bytes(call, call.NumBytes, transfers(action, /*whole=*/true));
}

void interpret(const AtomicCopyBufferUINT& call, Action& action) {
  copy_bytes(call, sizeof(uint32_t), transfers(action));
}

void interpret(const AtomicCopyBufferUINT64& call, Action& action) {
  copy_bytes(call, sizeof(uint64_t), transfers(action));
}

void interpret(const CopyTextureRegion& call, Action& action) {
  Accesses& out = transfers(action);
  add_location(call.pSrc, kCopyFrom, out);
  add_location(call.pDst, kCopyTo, out);
  if (!call.pSrc || !call.pDst || call.pDst->Type != D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX)
    return;
  std::optional<Shape> from = shape_of_source(action);
  if (call.pSrc->Type == D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT) {
    const D3D12_SUBRESOURCE_FOOTPRINT& placed = call.pSrc->PlacedFootprint.Footprint;
    from = {.width = placed.Width, .height = placed.Height};
  }
  if (const D3D12_BOX* box = call.pSrcBox; box && from)
    from = {.width = box->right - box->left, .height = box->bottom - box->top};
  if (from) action.written_rect = rect_at(call.DstX, call.DstY, from->width, from->height);
}

void interpret(const CopyResource& call, Action& action) {
  Accesses& out = transfers(action, /*whole=*/true);
  out.add_whole(id_of(call.pSrcResource), kCopyFrom);
  out.add_whole(id_of(call.pDstResource), kCopyTo);
}

void interpret(const CopyTiles& call, Action& action) {
  Accesses& out = transfers(action);
  if (!call.pTileRegionStartCoordinate || !call.pTileRegionSize) return;
  const bool to_tiles = call.Flags & D3D12_TILE_COPY_FLAG_LINEAR_BUFFER_TO_SWIZZLED_TILED_RESOURCE;
  add_tiles(id_of(call.pTiledResource), *call.pTileRegionStartCoordinate, *call.pTileRegionSize,
            to_tiles ? kCopyTo : kCopyFrom, out);
  out.add_bytes(id_of(call.pBuffer), call.BufferStartOffsetInBytes,
                call.pTileRegionSize->NumTiles * kTileBytes, to_tiles ? kCopyFrom : kCopyTo);
}

void interpret(const WriteBufferImmediate& call, Action& action) {
  Accesses& out = transfers(action);
  for (const auto& each : elements(call.pParams, call.Count))
    out.add_address(each.Dest, sizeof(uint32_t),
                    writing(Role::Immediate, D3D12_RESOURCE_STATE_COPY_DEST));
}

void interpret(const ResolveSubresource& call, Action& action) {
  add_resolve(call, transfers(action, /*whole=*/true));
}

void interpret(const ResolveSubresourceRegion& call, Action& action) {
  add_resolve(call, transfers(action));
  if (const D3D12_RECT* from = call.pSrcRect) {
    action.written_rect = rect_at(call.DstX, call.DstY, int64_t{from->right} - from->left,
                                  int64_t{from->bottom} - from->top);
  }
}

void interpret(const ClearRenderTargetView& call, Action& action) { clear_target(call, action); }

void interpret(const ClearDepthStencilView& call, Action& action) {
  clear_target(call, action);
  std::erase_if(action.named.all(), [&](const Access& access) {
    const bool stencil = place_of(access.resource->info.desc, access.region.subresource).plane;
    return !(call.ClearFlags & (stencil ? D3D12_CLEAR_FLAG_STENCIL : D3D12_CLEAR_FLAG_DEPTH));
  });
}

void interpret(const ClearUnorderedAccessViewUint& call, Action& action) {
  clear_output(call, action);
}

void interpret(const ClearUnorderedAccessViewFloat& call, Action& action) {
  clear_output(call, action);
}

void interpret(const DiscardResource& call, Action& action) {
  action.kind = ActionKind::Discard;
  // It needs no one state, and so promotes to none.
  action.named.add_whole(id_of(call.pResource),
                         writing(Role::Discard, D3D12_RESOURCE_STATE_COMMON, Certainty::Indexed));
  const D3D12_DISCARD_REGION* part = call.pRegion;
  std::erase_if(action.named.all(), [&](const Access& access) {
    const uint32_t index = access.region.subresource;
    return part && (index < part->FirstSubresource ||
                    index - part->FirstSubresource >= part->NumSubresources);
  });
}

}  // namespace fp
