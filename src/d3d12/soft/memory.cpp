#include "d3d12/soft/memory.h"

#include "base/error.h"
#include "d3d12/interpret/feedback.h"
#include "d3d12/interpret/subresources.h"
#include "format/texel_format.h"

namespace fp::soft {
namespace {

uint64_t offset_in_slice(const ResourceInfo& info, const Place& place) {
  const Shape shape = shape_of(info.desc, {info.id, place.subresource});
  const PlaneLayout layout = plane_layout(shape.format, 0);
  if (place.x >= shape.width || place.y >= shape.height || place.sample >= shape.samples)
    bad_input("resource {} has no such texel", info.id);
  return (uint64_t{place.sample} * shape.rows + place.y / layout.block_height) * shape.row_bytes +
         place.x / layout.block_width * layout.block_bytes;
}

}  // namespace

std::string why_not_kept(const ResourceInfo& info) {
  if (is_feedback_map(info.desc)) return "the CPU lacks sampler feedback";
  return info.reserved ? "the CPU lacks reserved resources" : "";
}

std::pair<ObjectId, uint32_t> Memory::key_of(const ResourceInfo& info, uint32_t subresource) {
  return {is_buffer(info.desc) && info.heap != ObjectId::None ? info.heap : info.id, subresource};
}

Memory::Span Memory::span_of(const ResourceInfo& info, const Region& region) {
  if (const std::string lack = why_not_kept(info); !lack.empty()) unknowable("{}", lack);
  const Region whole = whole_subresource(info.id, info.desc, region.subresource);
  const auto key = key_of(info, region.subresource);
  const bool shares = key.first != info.id;
  const uint64_t size = shares ? heap_sizes_(info.heap) : shape_of(info.desc, whole).bytes();
  if (region.subresource >= subresource_count(info.desc) || region.first > whole.count ||
      region.count > whole.count - region.first ||
      (shares && (info.heap_offset > size || whole.count > size - info.heap_offset)))
    bad_input("the capture is damaged: it names bytes outside resource {}", info.id);
  cpu::Storage& storage = all_.try_emplace(key, size).first->second;
  if (storage.size() != size)
    bad_input("the capture is damaged: resource {} changes its size", info.id);
  const uint64_t each = is_buffer(info.desc) ? 1 : size / whole.count;
  const uint64_t first = (shares ? info.heap_offset : 0) + region.first * each;
  return {storage, {first, first + region.count * each}};
}

std::span<uint8_t> Memory::bytes_of(const ResourceInfo& info, const Region& region) {
  const auto [storage, range] = span_of(info, region);
  storage.need(range);
  return {storage.bytes() + range.first, range.end - range.first};
}

void Memory::put(const ResourceInfo& info, const Region& region, ByteView bytes) {
  const auto [storage, range] = span_of(info, region);
  if (bytes.size() != range.end - range.first)
    bad_input("the capture is damaged: some bytes do not fit resource {}", info.id);
  storage.put(range.first, bytes);
  storage.is_foreign = true;
}

cpu::Level Memory::level_of(const ResourceInfo& info, const Region& region, bool lazily) {
  const auto [storage, range] = span_of(info, region);
  if (!lazily) storage.need(range);
  const Shape shape = shape_of(info.desc, region);
  const uint64_t slice_bytes = shape.row_bytes * shape.rows;
  return {.bytes = storage.bytes() + range.first,
          .width = static_cast<uint32_t>(shape.width),
          .height = shape.height,
          .depth = shape.depth,
          .subresource = region.subresource,
          .first_slice = static_cast<uint32_t>(region.first),
          .row_bytes = shape.row_bytes,
          .slice_bytes = slice_bytes,
          .sample_bytes = slice_bytes * shape.depth,
          .storage = &storage,
          .is_fetched = !lazily};
}

std::span<uint8_t> Memory::bytes_at(const ResourceInfo& info, const Place& place) {
  if (is_buffer(info.desc))
    return bytes_of(
        info, {info.id, 0, place.x,
               std::min<uint64_t>(kWord, info.desc.Width - std::min(place.x, info.desc.Width))});
  const auto [storage, range] = span_of(info, {info.id, place.subresource, place.slice, 1});
  const uint64_t first = range.first + offset_in_slice(info, place);
  const uint32_t size =
      plane_layout(shape_of(info.desc, {info.id, place.subresource}).format, 0).block_bytes;
  storage.need({first, first + size});
  return {storage.bytes() + first, size};
}

void complete_witness(const ResourceInfo& info, Witness& witness) {
  if (is_buffer(info.desc)) return;
  witness.offset = offset_in_slice(info, *witness.use.place);
  witness.is_depth = info.desc.Flags & D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL;
}

}  // namespace fp::soft
