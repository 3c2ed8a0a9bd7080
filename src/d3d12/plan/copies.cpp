#include "d3d12/plan/copies.h"

#include "d3d12/interpret/resource_states.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/interpret/views.h"
#include "format/texel_format.h"

namespace fp {
namespace {

std::unexpected<Gap> gap(GapKind kind, const Region& region, const char* reason) {
  return std::unexpected(Gap{kind, 0, region.resource, reason});
}

// For a resource that no barrier has moved since it decayed. A barrier from the state in use is
// right whether or not the GPU promoted it, and so is the program's next one if we leave COMMON.
std::expected<Copy, Gap> copy_back_to_common(const Access& access, D3D12_COMMAND_LIST_TYPE type) {
  ResourceState states = access.resource->state;
  states.subresources[access.region.subresource] = {.state = access.use.state};
  auto copy = copy_from(*access.resource, access.region, states, type);
  if (copy) copy->back = D3D12_RESOURCE_STATE_COMMON;
  return copy;
}

}  // namespace

std::expected<Copy, Gap> copy_from(const TrackedResource& resource, const Region& region,
                                   const ResourceState& states, D3D12_COMMAND_LIST_TYPE list_type) {
  SubresourceState state = states.subresources[region.subresource];
  const D3D12_RESOURCE_DESC& desc = resource.info.desc;
  if (state.layouts.undefined()) {
    return gap(GapKind::Undefined, region, "the texture is in the layout UNDEFINED");
  }
  if (state.layouts.enhanced()) state = {.layouts = state.layouts};
  if (state.state == D3D12_RESOURCE_STATE_RAYTRACING_ACCELERATION_STRUCTURE) {
    return gap(GapKind::Unsupported, region, "the buffer holds an acceleration structure");
  }
  if (shape_of(desc, region).row_bytes == 0) {
    return gap(GapKind::Unsupported, region, "the texture's format has no known layout");
  }
  if (!queue_allows(list_type, state.state | state.split_to) ||
      !queue_allows(list_type, state.layouts)) {
    return gap(GapKind::WrongState, region, "the resource is in a state that its queue cannot use");
  }
  const size_t planes = has_stencil(desc.Format) ? 2 : 1;
  return Copy{
      .region = region,
      .format = reading_format(desc, region.subresource, DXGI_FORMAT_UNKNOWN),
      .from = state.splitting ? state.split_to : state.state,
      .back = state.state,
      .depth_state =
          states.subresources[region.subresource % (states.subresources.size() / planes)].state,
      .splitting = state.splitting,
      .read_only = resource.info.back_buffer,
      .layouts = state.layouts,
      .staging = staging_bytes(desc, region),
      .sample_pattern = states.sample_pattern};
}

std::optional<std::expected<Copy, Gap>> copy_of_output(const Access& access,
                                                       D3D12_COMMAND_LIST_TYPE list_type) {
  const TrackedResource& resource = *access.resource;
  const SubresourceState now = resource.state.subresources[access.region.subresource];
  const bool declared = access.use.certainty == Certainty::Declared;
  if (!declared && (!resource.state.active || now.splitting)) return std::nullopt;

  std::expected<Copy, Gap> copy;
  if (now.state == access.use.state && !now.splitting) {
    copy = copy_from(resource, access.region, resource.state, list_type);
  } else if (always_decays(resource.info) && !now.splitting &&
             (now.state == D3D12_RESOURCE_STATE_COMMON || (declared && now.promoted))) {
    copy = copy_back_to_common(access, list_type);
  } else if (declared) {
    return gap(GapKind::WrongState, access.region,
               "the call can write the resource, which is not in a writable state");
  } else {
    return std::nullopt;
  }
  if (copy) {
    copy->kind = CopyKind::Output;
    copy->format = reading_format(resource.info.desc, access.region.subresource, access.format);
    copy->inferred = access.use.certainty == Certainty::Inferred;
    copy->order_dependent = access.use.shader && access.use.shader->info.order_dependent;
  }
  return copy;
}

std::expected<Copy, Gap> copy_of_transfer(const Access& access, D3D12_COMMAND_LIST_TYPE list_type) {
  const TrackedResource& resource = *access.resource;
  const uint32_t subresource = access.region.subresource;
  auto copy = copy_from(resource, access.region, resource.state, list_type);
  if (!copy) return copy;
  // The program gave it no state, and its next barrier may be of either kind.
  if (resource.state.subresources[subresource].promoted) copy->back = D3D12_RESOURCE_STATE_COMMON;
  copy->kind = CopyKind::Transfer;
  copy->format = reading_format(resource.info.desc, subresource, access.format);
  return copy;
}

std::expected<Copy, Gap> copy_of_input(const TrackedResource& buffer, const Region& region,
                                       D3D12_COMMAND_LIST_TYPE list_type) {
  const bool fixed = has_fixed_state(buffer);
  // No barrier names a buffer with a fixed state, so any queue can copy it.
  auto copy =
      copy_from(buffer, region, buffer.state, fixed ? D3D12_COMMAND_LIST_TYPE_DIRECT : list_type);
  if (!copy) return copy;
  // A promoted buffer must stay free to take on more read states.
  if (buffer.state.subresources[0].promoted) copy->back = D3D12_RESOURCE_STATE_COMMON;
  if (fixed) copy->from = copy->back = D3D12_RESOURCE_STATE_COPY_SOURCE;
  copy->kind = CopyKind::Input;
  copy->read_only = fixed;
  return copy;
}

void take_states(Copy& copy, const Copy& other) {
  std::tie(copy.from, copy.back, copy.depth_state, copy.splitting, copy.layouts) =
      std::tie(other.from, other.back, other.depth_state, other.splitting, other.layouts);
  copy.sample_pattern = other.sample_pattern;
}

std::expected<Copy, Gap> copy_of_predicate(const Access& access,
                                           D3D12_COMMAND_LIST_TYPE list_type) {
  auto copy = copy_of_input(*access.resource, access.region, list_type);
  if (copy) {
    copy->kind = CopyKind::Predicate;
    copy->staging = 0;
  }
  return copy;
}

}  // namespace fp
