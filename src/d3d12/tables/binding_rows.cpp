#include "d3d12/tables/binding_rows.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "d3d12/api/call.h"
#include "d3d12/api/enum_text.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/interpret/views.h"
#include "format/json_writer.h"

namespace fp {
namespace {

uint32_t structure_stride(const Descriptor& view) {
  if (!view.has_desc) return 0;
  if (view.kind == DescriptorKind::Srv) return view.srv.Buffer.StructureByteStride;
  return view.kind == DescriptorKind::Uav ? view.uav.Buffer.StructureByteStride : 0;
}

std::string encoded_view(Descriptor view) {
  view.resource = view.second = ObjectId::None;
  ByteWriter out;
  api::encode(out, api::View{.descriptor = view});
  return {out.view().begin(), out.view().end()};
}

// As "RGBA", or "RRR1": where each channel that the shader sees comes from.
std::string mapping_text(uint32_t mapping) {
  constexpr std::string_view kSources = "RGBA01??";
  std::string letters;
  for (uint32_t channel = 0; channel < 4; ++channel) {
    letters += kSources[D3D12_DECODE_SHADER_4_COMPONENT_MAPPING(channel, mapping)];
  }
  return letters;
}

void describe_resource_view(Objects& objects, const Descriptor& view, BindingRow& row) {
  if (view.has_desc) row.view = encoded_view(view);
  Accesses reached(objects);
  reached.add_view(view, {});
  reached.keep_seen_plane(view);
  if (reached.all().empty()) {
    row.status = view.resource == ObjectId::None ? BindingStatus::Null : BindingStatus::Invalid;
    return;
  }
  row.part = part_of(reached.all());
  const D3D12_RESOURCE_DESC& desc = reached.all().front().resource->info.desc;
  row.format = view_format(view) == DXGI_FORMAT_UNKNOWN ? desc.Format : view_format(view);
  if (is_buffer(desc) && structure_stride(view) != 0) row.stride = structure_stride(view);
}

}  // namespace

std::string sampler_json(const D3D12_SAMPLER_DESC2& sampler) {
  JsonWriter json;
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
  json.key("Flags").string(api::enum_text(sampler.Flags));
  json.close('}');
  return json.take();
}

ResourcePart part_of(std::span<const Access> accesses) {
  if (accesses.empty()) return {};
  const ResourceInfo& info = accesses.front().resource->info;
  if (accesses.front().is_structure()) return {info.id, accesses.front().region.first};
  if (is_buffer(info.desc)) {
    return {info.id, accesses.front().region.first, accesses.front().region.count};
  }
  SubresourcePlace low{.mip = UINT32_MAX, .slice = UINT32_MAX, .plane = UINT32_MAX};
  SubresourcePlace high;
  for (const Access& access : accesses) {
    const Region& region = access.region;
    const SubresourcePlace place = place_of(info.desc, region.subresource);
    const auto slice = static_cast<uint32_t>(place.slice + region.first);
    low = {.mip = std::min(low.mip, place.mip),
           .slice = std::min(low.slice, slice),
           .plane = std::min(low.plane, place.plane)};
    high = {.mip = std::max(high.mip, place.mip),
            .slice = std::max(high.slice, static_cast<uint32_t>(slice + region.count - 1)),
            .plane = std::max(high.plane, place.plane)};
  }
  return {.resource = info.id,
          .first_mip = low.mip,
          .mips = high.mip - low.mip + 1,
          .first_slice = low.slice,
          .slices = high.slice - low.slice + 1,
          .first_plane = low.plane,
          .planes = high.plane - low.plane + 1};
}

ResourcePart part_at(Objects& objects, uint64_t address, uint64_t size) {
  Accesses reached(objects);
  reached.add_address(address, size, {});
  return part_of(reached.all());
}

void describe_address(Objects& objects, uint64_t address, uint64_t size, BindingRow& row) {
  row.part = part_at(objects, address, size);
  row.status = row.part.resource ? BindingStatus::Bound
               : address == 0    ? BindingStatus::Unbound
               : size == 0       ? BindingStatus::Null
                                 : BindingStatus::NotCaptured;
  if (row.part.resource && !row.part.size && row.kind == "read_only") row.kind = kStructureKind;
}

void describe_view(Objects& objects, const Descriptor& view, BindingRow& row) {
  if (view.kind == DescriptorKind::Unwritten) {
    row.status = BindingStatus::Unbound;
  } else if (view.kind == DescriptorKind::Sampler) {
    row.detail = sampler_json(view.sampler);
  } else if (view.kind == DescriptorKind::Cbv) {
    row.status = BindingStatus::Null;
    if (view.has_desc && view.cbv.BufferLocation != 0) {
      describe_address(objects, view.cbv.BufferLocation, view.cbv.SizeInBytes, row);
    }
  } else if (const uint64_t structure = structure_in(view)) {
    Accesses reached(objects);
    reached.add_structure(structure, {});
    row.part = part_of(reached.all());
    row.kind = kStructureKind;
    if (!row.part.resource) row.status = BindingStatus::NotCaptured;
  } else {
    describe_resource_view(objects, view, row);
  }
}

std::optional<std::string> view_json(const BindingRow& row) {
  if (row.view.empty()) return std::nullopt;
  const auto call = nlohmann::ordered_json::parse(
      api::arguments_json(view_bytes(row.view.data(), row.view.size())));
  const auto desc = call["descriptor"].value("desc", nlohmann::ordered_json::object());
  auto flat = nlohmann::ordered_json::object();
  for (const auto& [key, value] : desc.items()) {
    if (value.is_object()) {
      flat.update(value);
    } else if (key == "Shader4ComponentMapping") {
      flat[key] = mapping_text(value.get<uint32_t>());
    } else {
      flat[key] = value;
    }
  }
  flat.erase("UnusedField_NothingToDefine");
  return flat.dump();
}

}  // namespace fp
