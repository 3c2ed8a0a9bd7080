#include "d3d12/seal/binding_rows.h"

#include <algorithm>

#include "d3d12/api/enum_text.h"
#include "d3d12/api/json_writer.h"
#include "d3d12/timeline/views.h"
#include "format/packing.h"

namespace fp {
namespace {

std::string sampler_json(const D3D12_SAMPLER_DESC2& sampler) {
  api::JsonWriter json;
  json.open('{');
  json.key("Filter").string(api::enum_text(sampler.Filter));
  json.key("AddressU").string(api::enum_text(sampler.AddressU));
  json.key("AddressV").string(api::enum_text(sampler.AddressV));
  json.key("AddressW").string(api::enum_text(sampler.AddressW));
  json.key("MipLODBias").real(sampler.MipLODBias);
  json.key("MaxAnisotropy").literal(std::to_string(sampler.MaxAnisotropy));
  json.key("ComparisonFunc").string(api::enum_text(sampler.ComparisonFunc));
  json.key("BorderColor").open('[');
  for (size_t i = 0; i < std::size(sampler.UintBorderColor); ++i) {
    (sampler.Flags & D3D12_SAMPLER_FLAG_UINT_BORDER_COLOR)
        ? json.literal(std::to_string(sampler.UintBorderColor[i]))
        : json.real(sampler.FloatBorderColor[i]);
  }
  json.close(']');
  json.key("MinLOD").real(sampler.MinLOD);
  json.key("MaxLOD").real(sampler.MaxLOD);
  json.close('}');
  return json.take();
}

uint32_t structure_stride(const Descriptor& view) {
  if (!view.has_desc) return 0;
  if (view.kind == DescriptorKind::Srv) return view.srv.Buffer.StructureByteStride;
  return view.kind == DescriptorKind::Uav ? view.uav.Buffer.StructureByteStride : 0;
}

}  // namespace

ResourcePart part_of(std::span<const Access> accesses) {
  if (accesses.empty()) return {};
  const ResourceInfo& info = accesses.front().resource->info;
  if (accesses.front().is_structure()) return {info.id, accesses.front().region.first};
  if (is_buffer(info.desc)) {
    return {info.id, accesses.front().region.first, accesses.front().region.count};
  }
  SubresourcePlace low{UINT32_MAX, UINT32_MAX};
  SubresourcePlace high;
  for (const Access& access : accesses) {
    const SubresourcePlace place = place_of(info.desc, access.region.subresource);
    low = {std::min(low.mip, place.mip), std::min(low.slice, place.slice)};
    high = {std::max(high.mip, place.mip), std::max(high.slice, place.slice)};
  }
  return {.resource = info.id,
          .first_mip = low.mip,
          .mips = high.mip - low.mip + 1,
          .first_slice = low.slice,
          .slices = high.slice - low.slice + 1};
}

ResourcePart part_at(Objects& objects, uint64_t address, uint64_t size) {
  Accesses reached(objects);
  reached.add_address(address, size, {});
  return part_of(reached.all());
}

void describe_address(Objects& objects, uint64_t address, uint64_t size, BindingRow& row) {
  row.part = part_at(objects, address, size);
  if (row.part.resource && !row.part.size && row.kind == "read_only") row.kind = kStructureKind;
}

void pack(ByteWriter& out, std::string_view words) {
  out.put(words.size());
  out.put_bytes(view_bytes(words.data(), words.size()));
}

template <class T>
void pack(ByteWriter& out, const std::optional<T>& value) {
  pack(out, value.has_value());
  if (value) pack(out, *value);
}

Hash hash_of(const BindingRow& row, ByteWriter& scratch) {
  scratch.clear();
  pack(scratch, row);
  return hash_bytes(scratch.view());
}

void describe_view(Objects& objects, const Descriptor& view, BindingRow& row) {
  if (view.kind == DescriptorKind::Sampler) {
    row.detail = sampler_json(view.sampler);
  } else if (view.kind == DescriptorKind::Cbv) {
    if (view.has_desc) row.part = part_at(objects, view.cbv.BufferLocation, view.cbv.SizeInBytes);
  } else if (const uint64_t structure = structure_in(view)) {
    Accesses reached(objects);
    reached.add_structure(structure, {});
    row.part = part_of(reached.all());
    row.kind = kStructureKind;
  } else {
    Accesses reached(objects);
    reached.add_view(view, {});
    if (reached.all().empty()) return;
    row.part = part_of(reached.all());
    const D3D12_RESOURCE_DESC& desc = reached.all().front().resource->info.desc;
    row.format = view_format(view) == DXGI_FORMAT_UNKNOWN ? desc.Format : view_format(view);
    if (is_buffer(desc) && structure_stride(view) != 0) row.stride = structure_stride(view);
  }
}

}  // namespace fp
