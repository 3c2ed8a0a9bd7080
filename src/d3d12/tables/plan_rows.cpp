#include "d3d12/tables/plan_rows.h"

#include "base/error.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/interpret/tile_map.h"
#include "format/texel_format.h"

namespace fp {
namespace {

std::string_view dimension_name(D3D12_RESOURCE_DIMENSION dimension) {
  switch (dimension) {
    case D3D12_RESOURCE_DIMENSION_TEXTURE1D: return "texture1d";
    case D3D12_RESOURCE_DIMENSION_TEXTURE2D: return "texture2d";
    case D3D12_RESOURCE_DIMENSION_TEXTURE3D: return "texture3d";
    default: return "buffer";
  }
}

// Empty for a format whose layout is not public.
std::optional<uint64_t> packed_size(const ResourceInfo& resource) {
  uint64_t size = 0;
  for (uint32_t index = 0; index < subresource_count(resource.desc); ++index)
    size += shape_of(resource.desc, whole_subresource(resource.id, resource.desc, index)).bytes();
  return size > 0 ? std::optional(size) : std::nullopt;
}

std::string_view memory_name(const ResourceInfo& resource) {
  if (resource.back_buffer) return "swap_chain";
  if (resource.reserved) return "reserved";
  switch (resource.memory.Type) {
    case D3D12_HEAP_TYPE_DEFAULT: return "default";
    case D3D12_HEAP_TYPE_UPLOAD: return "upload";
    case D3D12_HEAP_TYPE_READBACK: return "readback";
    default: return "custom";
  }
}

}  // namespace

std::string_view queue_type_name(D3D12_COMMAND_LIST_TYPE type) {
  switch (type) {
    case D3D12_COMMAND_LIST_TYPE_DIRECT: return "direct";
    case D3D12_COMMAND_LIST_TYPE_COMPUTE: return "compute";
    case D3D12_COMMAND_LIST_TYPE_COPY: return "copy";
    default: return "video";
  }
}

void PlanRows::add(const ResourceInfo& resource) {
  const D3D12_RESOURCE_DESC& desc = resource.desc;
  if (!resources_.emplace(resource.id, desc).second) return;
  const bool volume = desc.Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE3D;
  file_.insert("INTO resources", resource.id,
               std::string_view(resource.back_buffer ? "back buffer" : ""),
               dimension_name(desc.Dimension), format_name(desc.Format), desc.Width, desc.Height,
               volume ? desc.DepthOrArraySize : 1U, array_size(desc), desc.MipLevels,
               desc.SampleDesc.Count, memory_name(resource), packed_size(resource));
}

void PlanRows::add(const Plan& plan, std::span<const EventPlace> places) {
  const auto place = [&](uint32_t call) {
    if (call >= places.size()) bad_input("the spool is damaged: a plan names call {}", call);
    return places[call];
  };
  const int64_t passes_before = tables_.passes();
  for (const Pass& pass : plan.passes)
    tables_.add_pass(place(pass.first), place(pass.last).event, pass.draws);
  for (const Gap& gap : plan.gaps) tables_.add(gap, place(gap.call).event);
  const auto add_copy = [&](const Copy& copy) {
    if (copy.kind == CopyKind::Predicate) return;
    CopyRow row = row_of(copy);
    const bool is_read = copy.kind == CopyKind::Input || copy.kind == CopyKind::Records;
    row.event = place(is_read ? copy.reader : copy.after).event;
    if (copy.pass) row.pass = passes_before + copy.pass;
    tables_.add(row);
  };
  std::ranges::for_each(plan.copies, add_copy);
  std::ranges::for_each(plan.records, add_copy);
  for (const auto& [call, region] : plan.unchanged)
    tables_.add_unchanged(place(call).event, region, place_of(desc_of(region), region.subresource));
}

const D3D12_RESOURCE_DESC& PlanRows::desc_of(const Region& region) const {
  const auto known = resources_.find(region.resource);
  if (known == resources_.end())
    bad_input("the spool is damaged: a copy names an unknown resource");
  return known->second;
}

CopyRow PlanRows::row_of(const Copy& copy) const {
  const D3D12_RESOURCE_DESC& desc = desc_of(copy.region);
  const bool tile = copy.kind == CopyKind::Tile;
  return {
      .id = copy.id,
      .kind = copy.kind,
      .region = copy.region,
      .format = is_buffer(desc) || tile ? std::nullopt : std::optional(format_name(copy.format)),
      .place = place_of(desc, copy.region.subresource),
      .shape =
          tile ? Shape{.width = kTileBytes, .row_bytes = kTileBytes} : shape_of(desc, copy.region),
      .inferred = copy.inferred,
      .order_dependent = copy.order_dependent,
      .deferred = copy.deferred};
}

}  // namespace fp
