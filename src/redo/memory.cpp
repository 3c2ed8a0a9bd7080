#include "redo/memory.h"

#include "base/error.h"

namespace fp::redo {
namespace {

uint64_t offset_in_slice(const Subresource& whole, const Place& place) {
  const Shape& shape = whole.shape;
  const PlaneLayout& layout = whole.layout;
  if (place.x >= shape.width || place.y >= shape.height || place.sample >= shape.samples)
    bad_input("resource {} has no such texel", place.resource);
  return (uint64_t{place.sample} * shape.rows + place.y / layout.block_height) * shape.row_bytes +
         place.x / layout.block_width * layout.block_bytes;
}

}  // namespace

DXGI_FORMAT Subresource::reading_format(DXGI_FORMAT view) const {
  const PlaneLayout seen = plane_layout(view, 0);
  const bool fits = !has_stencil && seen.block_bytes == layout.block_bytes &&
                    seen.block_width == layout.block_width;
  return fits ? seen.format : layout.format;
}

Memory::Key Memory::key_of(const Subresource& whole, const Region& region) {
  return {whole.heap != ObjectId::None ? whole.heap : region.resource, region.subresource};
}

Memory::Span Memory::span_of(const Subresource& whole, const Region& region) {
  if (!whole.lack.empty()) unknowable("{}", whole.lack);
  const bool shares = whole.heap != ObjectId::None;
  const uint64_t size = shares ? whole.heap_size : whole.shape.bytes(), count = whole.count();
  if (region.first > count || region.count > count - region.first ||
      (shares && (whole.heap_offset > size || count > size - whole.heap_offset)))
    bad_input("the capture is damaged: it names bytes outside resource {}", region.resource);
  cpu::Storage& storage = all_.try_emplace(key_of(whole, region), size).first->second;
  if (storage.size() != size)
    bad_input("the capture is damaged: resource {} changes its size", region.resource);
  const uint64_t each = whole.is_buffer ? 1 : size / count;
  const uint64_t first = whole.heap_offset + region.first * each;
  return {storage, {first, first + region.count * each}};
}

std::span<uint8_t> Memory::bytes_of(const Region& region) {
  const auto [storage, range] = span_of(region);
  storage.need(range);
  return {storage.bytes() + range.first, range.end - range.first};
}

void Memory::put(const Region& region, ByteView bytes) {
  const auto [storage, range] = span_of(region);
  if (bytes.size() != range.end - range.first)
    bad_input("the capture is damaged: some bytes do not fit resource {}", region.resource);
  storage.put(range.first, bytes);
  storage.is_foreign = true;
}

cpu::Level Memory::level_of(const Region& region, bool lazily) {
  const Subresource whole = describe(region);
  const auto [storage, range] = span_of(whole, region);
  if (!lazily) storage.need(range);
  const uint64_t slice_bytes = whole.shape.row_bytes * whole.shape.rows;
  return {.bytes = storage.bytes() + range.first,
          .width = static_cast<uint32_t>(whole.shape.width),
          .height = whole.shape.height,
          .depth = static_cast<uint32_t>(region.count),
          .subresource = region.subresource,
          .first_slice = static_cast<uint32_t>(region.first),
          .row_bytes = whole.shape.row_bytes,
          .slice_bytes = slice_bytes,
          .sample_bytes = slice_bytes * region.count,
          .storage = &storage,
          .is_fetched = !lazily};
}

std::span<uint8_t> Memory::bytes_at(const Place& place) {
  const Subresource whole = describe(place);
  if (whole.is_buffer)
    return bytes_of({place.resource, 0, place.x,
                     std::min<uint64_t>(kWord, whole.count() - std::min(place.x, whole.count()))});
  const auto [storage, range] = span_of(whole, {place.resource, place.subresource, place.slice, 1});
  const uint64_t first = range.first + offset_in_slice(whole, place);
  storage.need({first, first + whole.layout.block_bytes});
  return {storage.bytes() + first, whole.layout.block_bytes};
}

void Memory::complete_witness(Witness& witness) const {
  const Subresource whole = describe(*witness.use.place);
  if (whole.is_buffer) return;
  witness.offset = offset_in_slice(whole, *witness.use.place);
  witness.is_depth = whole.is_depth;
}

}  // namespace fp::redo
