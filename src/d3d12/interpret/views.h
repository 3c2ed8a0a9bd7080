// The parts of a resource that a view covers.
#pragma once

#include <functional>
#include <optional>

#include "base/hash.h"
#include "d3d12/api/descriptor.h"
#include "model/region.h"

namespace fp {

// For a shader resource, unordered access, render target or depth-stencil view of a resource with
// this description. Whatever lies outside the resource is left out.
void visit_regions(const Descriptor& view, const D3D12_RESOURCE_DESC& desc,
                   const std::function<void(const Region&)>& visit);

// Empty if no byte of it is inside the buffer.
std::optional<Region> buffer_region(ObjectId id, const D3D12_RESOURCE_DESC& desc, uint64_t offset,
                                    uint64_t size);

// Whether a depth-stencil view's flags keep it from writing the plane.
bool is_read_only_plane(const Descriptor& view, uint32_t plane);

// Of a shader resource view.
uint32_t plane_seen(const Descriptor& view);

// UNKNOWN where the view takes the resource's own.
DXGI_FORMAT view_format(const Descriptor& view);

// How to read a subresource that was written through a view of this format.
DXGI_FORMAT reading_format(const D3D12_RESOURCE_DESC& desc, uint32_t subresource, DXGI_FORMAT view);

bool has_counter(const Descriptor& view);

// The address of the acceleration structure that it views, or 0.
uint64_t structure_in(const Descriptor& view);

}  // namespace fp
