#include "d3d12/timeline/named_accesses.h"

#include "d3d12/api/calls.h"
#include "d3d12/timeline/build_inputs.h"
#include "d3d12/timeline/tile_map.h"
#include "format/texel_format.h"

namespace fp {
namespace {

using api::id_of;
using namespace api::list;

constexpr Use kCopyFrom{D3D12_RESOURCE_STATE_COPY_SOURCE};
constexpr Use kCopyTo{D3D12_RESOURCE_STATE_COPY_DEST, true};
constexpr Use kResolveFrom{D3D12_RESOURCE_STATE_RESOLVE_SOURCE};
constexpr Use kResolveTo{D3D12_RESOURCE_STATE_RESOLVE_DEST, true};
constexpr Use kArguments{D3D12_RESOURCE_STATE_INDIRECT_ARGUMENT};
constexpr Use kShaderRead{D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE};
// A write that needs no one state, and so promotes to none.
constexpr Use kOverwrite{D3D12_RESOURCE_STATE_COMMON, true, Certainty::Indexed};

uint64_t query_bytes(D3D12_QUERY_TYPE type) {
  switch (type) {
    case D3D12_QUERY_TYPE_PIPELINE_STATISTICS: return sizeof(D3D12_QUERY_DATA_PIPELINE_STATISTICS);
    case D3D12_QUERY_TYPE_PIPELINE_STATISTICS1:
      return sizeof(D3D12_QUERY_DATA_PIPELINE_STATISTICS1);
    case D3D12_QUERY_TYPE_SO_STATISTICS_STREAM0:
    case D3D12_QUERY_TYPE_SO_STATISTICS_STREAM1:
    case D3D12_QUERY_TYPE_SO_STATISTICS_STREAM2:
    case D3D12_QUERY_TYPE_SO_STATISTICS_STREAM3: return sizeof(D3D12_QUERY_DATA_SO_STATISTICS);
    default: return sizeof(uint64_t);
  }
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

void add(const CopyBufferRegion& copy, Accesses& out) {
  out.add_bytes(id_of(copy.pSrcBuffer), copy.SrcOffset, copy.NumBytes, kCopyFrom);
  out.add_bytes(id_of(copy.pDstBuffer), copy.DstOffset, copy.NumBytes, kCopyTo);
}

void add(const CopyTextureRegion& copy, Accesses& out) {
  add_location(copy.pSrc, kCopyFrom, out);
  add_location(copy.pDst, kCopyTo, out);
}

void add(const CopyResource& copy, Accesses& out) {
  out.add_whole(id_of(copy.pSrcResource), kCopyFrom);
  out.add_whole(id_of(copy.pDstResource), kCopyTo);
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

void add(const CopyTiles& copy, Accesses& out) {
  if (!copy.pTileRegionStartCoordinate || !copy.pTileRegionSize) return;
  const bool to_tiles = copy.Flags & D3D12_TILE_COPY_FLAG_LINEAR_BUFFER_TO_SWIZZLED_TILED_RESOURCE;
  add_tiles(id_of(copy.pTiledResource), *copy.pTileRegionStartCoordinate, *copy.pTileRegionSize,
            to_tiles ? kCopyTo : kCopyFrom, out);
  out.add_bytes(id_of(copy.pBuffer), copy.BufferStartOffsetInBytes,
                copy.pTileRegionSize->NumTiles * kTileBytes, to_tiles ? kCopyFrom : kCopyTo);
}

template <class AtomicCopy>
  requires requires(AtomicCopy copy) { copy.Dependencies; }
void add(const AtomicCopy& copy, Accesses& out) {
  out.add_bytes(id_of(copy.pSrcBuffer), copy.SrcOffset, sizeof(uint64_t), kCopyFrom);
  out.add_bytes(id_of(copy.pDstBuffer), copy.DstOffset, sizeof(uint64_t), kCopyTo);
}

template <class Resolve>
  requires requires(Resolve resolve) { resolve.DstSubresource; }
void add(const Resolve& resolve, Accesses& out) {
  // Sampler feedback is decoded and encoded whole.
  const auto add_side = [&](ID3D12Resource* side, uint32_t subresource, Use use) {
    subresource == D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES
        ? out.add_whole(id_of(side), use)
        : out.add_subresource(id_of(side), subresource, use);
  };
  add_side(resolve.pSrcResource, resolve.SrcSubresource, kResolveFrom);
  add_side(resolve.pDstResource, resolve.DstSubresource, kResolveTo);
  for (Access& side : out.all()) side.format = resolve.Format;
}

void add(const DiscardResource& discard, Accesses& out) {
  const ObjectId id = id_of(discard.pResource);
  const TrackedResource* resource = out.objects().resource(id);
  if (!resource) return;
  const D3D12_DISCARD_REGION* part = discard.pRegion;
  for (uint32_t index = 0; index < resource->state.subresources.size(); ++index) {
    if (!part || (index >= part->FirstSubresource &&
                  index - part->FirstSubresource < part->NumSubresources)) {
      out.add_subresource(id, index, kOverwrite);
    }
  }
}

void add(const ResolveQueryData& resolve, Accesses& out) {
  out.add_bytes(id_of(resolve.pDestinationBuffer), resolve.AlignedDestinationBufferOffset,
                resolve.NumQueries * query_bytes(resolve.Type), kCopyTo);
}

void add(const SetPredication& set, Accesses& out) {
  out.add_bytes(id_of(set.pBuffer), set.AlignedBufferOffset, sizeof(uint64_t), kArguments);
}

void add(const ExecuteIndirect& run, Accesses& out) {
  out.add_bytes(id_of(run.pCountBuffer), run.CountBufferOffset, sizeof(uint32_t), kArguments);
  if (const auto* signature = out.objects().command_signature(id_of(run.pCommandSignature))) {
    out.add_bytes(id_of(run.pArgumentBuffer), run.ArgumentBufferOffset,
                  uint64_t{signature->stride} * run.MaxCommandCount, kArguments);
  }
}

void add(const WriteBufferImmediate& write, Accesses& out) {
  for (uint32_t i = 0; write.pParams && i < write.Count; ++i) {
    out.add_address(write.pParams[i].Dest, sizeof(uint32_t), kCopyTo);
  }
}

void add(const RSSetShadingRateImage& set, Accesses& out) {
  out.add_whole(id_of(set.shadingRateImage), {D3D12_RESOURCE_STATE_SHADING_RATE_SOURCE});
}

void add(const BeginRenderPass& pass, Accesses& out) {
  const auto add_ending = [&](const D3D12_RENDER_PASS_ENDING_ACCESS& ending) {
    if (ending.Type != D3D12_RENDER_PASS_ENDING_ACCESS_TYPE_RESOLVE) return;
    out.add_whole(id_of(ending.Resolve.pDstResource), kOverwrite);
  };
  for (uint32_t i = 0; pass.pRenderTargets && i < pass.NumRenderTargets; ++i) {
    add_ending(pass.pRenderTargets[i].EndingAccess);
  }
  if (pass.pDepthStencil) {
    add_ending(pass.pDepthStencil->DepthEndingAccess);
    add_ending(pass.pDepthStencil->StencilEndingAccess);
  }
}

void add(const D3D12_RAYTRACING_ACCELERATION_STRUCTURE_POSTBUILD_INFO_DESC& info, uint64_t count,
         Accesses& out) {
  const bool pairs =
      info.InfoType == D3D12_RAYTRACING_ACCELERATION_STRUCTURE_POSTBUILD_INFO_SERIALIZATION;
  out.add_address(info.DestBuffer, count * (pairs ? 2 : 1) * sizeof(uint64_t),
                  {D3D12_RESOURCE_STATE_UNORDERED_ACCESS, true});
}

void add(const BuildRaytracingAccelerationStructure& build, Accesses& out) {
  const auto& desc = *build.pDesc;
  for (const auto [first, end] : input_ranges(desc.Inputs).value_or(std::vector<Range>{}))
    out.add_address(first, end - first, kShaderRead);
  if (is_update(desc.Inputs)) out.add_structure(desc.SourceAccelerationStructureData, {});
  out.add_structure(desc.DestAccelerationStructureData, {.writes = true});
  for (uint32_t i = 0; build.pPostbuildInfoDescs && i < build.NumPostbuildInfoDescs; ++i)
    add(build.pPostbuildInfoDescs[i], 1, out);
}

void add(const EmitRaytracingAccelerationStructurePostbuildInfo& emit, Accesses& out) {
  add(*emit.pDesc, emit.NumSourceAccelerationStructures, out);
}

void add(const CopyRaytracingAccelerationStructure& copy, Accesses& out) {
  if (!duplicates(copy.Mode)) return;
  out.add_structure(copy.SourceAccelerationStructureData, {});
  out.add_structure(copy.DestAccelerationStructureData, {.writes = true});
}

void add(const DispatchRays& rays, Accesses& out) {
  const auto add_table = [&](const auto& table) {
    out.add_address(table.StartAddress, table.SizeInBytes, kShaderRead);
  };
  add_table(rays.pDesc->RayGenerationShaderRecord);
  add_table(rays.pDesc->MissShaderTable);
  add_table(rays.pDesc->HitGroupTable);
  add_table(rays.pDesc->CallableShaderTable);
}

void add(const DispatchGraph& graph, Accesses& out) {
  const D3D12_DISPATCH_GRAPH_DESC& desc = *graph.pDesc;
  if (desc.Mode == D3D12_DISPATCH_MODE_NODE_GPU_INPUT)
    out.add_address(desc.NodeGPUInput, sizeof(D3D12_NODE_GPU_INPUT), kShaderRead);
  if (desc.Mode == D3D12_DISPATCH_MODE_MULTI_NODE_GPU_INPUT)
    out.add_address(desc.MultiNodeGPUInput, sizeof(D3D12_MULTI_NODE_GPU_INPUT), kShaderRead);
}

template <class... Calls>
void add_any_of(const api::Call& call, Accesses& out) {
  ((call.as<Calls>() ? add(*call.as<Calls>(), out) : void()), ...);
}

}  // namespace

Use target_use(const Descriptor& view) {
  return {view.kind == DescriptorKind::Dsv ? D3D12_RESOURCE_STATE_DEPTH_WRITE
                                           : D3D12_RESOURCE_STATE_RENDER_TARGET,
          true};
}

void add_named_accesses(const api::Call& call, std::span<const Descriptor> views, Accesses& out) {
  if (views.size() == 1) {
    if (call.as<ClearRenderTargetView>()) {
      out.add_view(views[0], target_use(views[0]));
    } else if (const auto* clear = call.as<ClearDepthStencilView>()) {
      out.add_view(views[0], target_use(views[0]));
      std::erase_if(out.all(), [&](const Access& access) {
        const bool stencil = place_of(access.resource->info.desc, access.region.subresource).plane;
        return !(clear->ClearFlags & (stencil ? D3D12_CLEAR_FLAG_STENCIL : D3D12_CLEAR_FLAG_DEPTH));
      });
    } else if (call.as<ClearUnorderedAccessViewUint>() ||
               call.as<ClearUnorderedAccessViewFloat>()) {
      out.add_view(views[0], {D3D12_RESOURCE_STATE_UNORDERED_ACCESS, true});
    }
  }
  add_any_of<CopyBufferRegion, CopyTextureRegion, CopyResource, CopyTiles, AtomicCopyBufferUINT,
             AtomicCopyBufferUINT64, ResolveSubresource, ResolveSubresourceRegion, DiscardResource,
             ResolveQueryData, SetPredication, ExecuteIndirect, WriteBufferImmediate,
             RSSetShadingRateImage, BeginRenderPass, BuildRaytracingAccelerationStructure,
             EmitRaytracingAccelerationStructurePostbuildInfo, CopyRaytracingAccelerationStructure,
             DispatchRays, DispatchGraph>(call, out);
}

}  // namespace fp
