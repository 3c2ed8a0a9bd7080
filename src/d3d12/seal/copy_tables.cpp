#include "d3d12/seal/copy_tables.h"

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

CopyTables::CopyTables(FrameWriter& file)
    : insert_resource_(
          file.prepare("INSERT INTO resources VALUES (?, '', ?, ?, ?, ?, ?, ?, ?, ?, ?)")),
      set_name_(file.prepare("UPDATE resources SET name = ? WHERE id = ?")),
      insert_pass_(file.prepare("INSERT INTO passes VALUES (?, ?, ?, ?, ?)")),
      insert_checkpoint_(file.prepare(
          "INSERT INTO checkpoints (id, event, resource, subresource, kind, format, mip, slice, "
          "plane,"
          " start, width, height, depth, samples, size, blob, pass, inferred, order_dependent,"
          " deferred) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")),
      insert_contents_(file.prepare(
          "INSERT INTO contents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")),
      insert_gap_(file.prepare("INSERT INTO gaps VALUES (?, ?, ?, ?, ?)")) {}

void CopyTables::add(const ResourceInfo& resource) {
  const D3D12_RESOURCE_DESC& desc = resource.desc;
  if (!resources_.emplace(resource.id, desc).second) return;
  const bool volume = desc.Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE3D;
  insert_resource_.run(resource.id, dimension_name(desc.Dimension), format_name(desc.Format),
                       desc.Width, desc.Height, volume ? desc.DepthOrArraySize : 1,
                       array_size(desc), desc.MipLevels, desc.SampleDesc.Count,
                       memory_name(resource));
}

void CopyTables::add(const records::Name& name) {
  set_name_.run(std::string_view(name.name), name.id);
}

void CopyTables::add(const Plan& plan, std::span<const EventPlace> places) {
  const auto place = [&](uint32_t call) {
    if (call >= places.size()) bad_input("the spool is damaged: a plan names call {}", call);
    return places[call];
  };
  const int64_t passes_before = passes_;
  for (const Pass& pass : plan.passes) {
    const EventPlace first = place(pass.first);
    insert_pass_.run(++passes_, first.event, place(pass.last).event, pass.draws, first.marker);
  }
  for (const Gap& gap : plan.gaps) add(gap, place(gap.call).event);
  const auto await = [&](const Copy& copy) {
    if (copy.kind == CopyKind::Predicate) return;
    const Key key{is_checkpoint(copy.kind), copy.id};
    const bool is_read = copy.kind == CopyKind::Input || copy.kind == CopyKind::Records;
    waiting_[key].planned = {copy, place(is_read ? copy.reader : copy.after).event,
                             copy.pass ? std::optional(passes_before + copy.pass) : std::nullopt};
    join(key);
  };
  std::ranges::for_each(plan.copies, await);
  std::ranges::for_each(plan.records, await);
}

void CopyTables::add(const records::Data& data) {
  const Key key{data.checkpoint, data.copy};
  waiting_[key].data = data;
  join(key);
}

void CopyTables::add(const Gap& gap, std::optional<int64_t> event) {
  const auto resource = gap.resource == ObjectId::None ? std::nullopt : std::optional(gap.resource);
  insert_gap_.run(++gaps_, kind_name(gap.kind), event, resource, std::string_view(gap.reason));
}

void CopyTables::finish() {
  for (const auto& [key, halves] : waiting_) {
    if (!halves.planned) continue;
    const Copy& copy = halves.planned->copy;
    add({GapKind::Truncated, 0, copy.region.resource,
         text("the capture ended before this {} copy was written", kind_name(copy.kind))},
        halves.planned->event);
  }
}

void CopyTables::join(const Key& key) {
  const auto& [planned, data] = waiting_.at(key);
  if (!planned || !data) return;
  if (data->failure.empty()) {
    add_row(*planned, data->blob);
  } else {
    add({GapKind::CopyFailed, 0, planned->copy.region.resource, data->failure}, planned->event);
  }
  waiting_.erase(key);
}

void CopyTables::add_row(const Planned& planned, Hash blob) {
  const Copy& copy = planned.copy;
  const Region& region = copy.region;
  const auto known = resources_.find(region.resource);
  if (known == resources_.end())
    bad_input("the spool is damaged: a copy names an unknown resource");
  const D3D12_RESOURCE_DESC& desc = known->second;
  const bool tile = copy.kind == CopyKind::Tile;
  const Shape shape =
      tile ? Shape{.width = kTileBytes, .row_bytes = kTileBytes} : shape_of(desc, region);
  const SubresourcePlace place = place_of(desc, region.subresource);
  const auto format =
      is_buffer(desc) || tile ? std::nullopt : std::optional(format_name(copy.format));
  const auto insert = [&](Statement& table, const auto&... more) {
    table.run(copy.id, planned.event, region.resource, region.subresource, kind_name(copy.kind),
              format, place.mip, place.slice, place.plane, region.first, shape.width, shape.height,
              shape.depth, shape.samples, shape.bytes(), std::string_view(to_hex(blob)), more...);
  };
  if (!is_checkpoint(copy.kind)) return insert(insert_contents_);
  insert(insert_checkpoint_, planned.pass, copy.inferred, copy.order_dependent, copy.deferred);
  ++checkpoints_;
}

}  // namespace fp
