// The counts of a draw or a dispatch.
#pragma once

#include "d3d12/api/direct3d.h"
#include "model/action.h"

namespace fp {

// These take the call's arguments, or a record's, which have the same names.
DrawCounts plain_counts(const auto& draw) {
  return {draw.VertexCountPerInstance, draw.InstanceCount, draw.StartVertexLocation, std::nullopt,
          draw.StartInstanceLocation};
}

DrawCounts indexed_counts(const auto& draw) {
  return {draw.IndexCountPerInstance, draw.InstanceCount, draw.BaseVertexLocation,
          draw.StartIndexLocation, draw.StartInstanceLocation};
}

DrawCounts group_counts(const auto& grid) {
  return {.x = grid.ThreadGroupCountX, .y = grid.ThreadGroupCountY, .z = grid.ThreadGroupCountZ};
}

inline DrawCounts ray_counts(const D3D12_DISPATCH_RAYS_DESC& rays) {
  return {.x = rays.Width, .y = rays.Height, .z = rays.Depth};
}

}  // namespace fp
