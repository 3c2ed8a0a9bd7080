#include "engine/prior_contents.h"
#include "inspect/held_image.h"

#include <algorithm>

namespace fp {

PriorContents::PriorContents(const FrameFile& file)
    : file_(file),
      buffers_(file),
      pass_(file.prepare("SELECT first_event FROM passes WHERE id = ?")) {}

PriorContents::Extent PriorContents::extent_of(const CheckpointInfo& checkpoint) {
  const MemoryPlace& place = buffers_.origins().place_of(checkpoint.resource);
  if (place.is_buffer) return {.start = checkpoint.start, .count = checkpoint.size};
  return {.start = place.first_of(checkpoint.mip, checkpoint.plane) + checkpoint.slice +
                   checkpoint.start,
          .count = checkpoint.depth};
}

uint64_t PriorContents::first_event(const CheckpointInfo& checkpoint) {
  if (checkpoint.pass && pass_.with(*checkpoint.pass).step()) return pass_.integer(0);
  uint64_t first = std::to_underlying(checkpoint.event);
  if (!checkpoint.deferred || checkpoint.kind == "input") return first;

  Origins& origins = buffers_.origins();
  const Extent extent = extent_of(checkpoint);
  const uint64_t start = origins.place_of(checkpoint.resource).start + extent.start;
  const auto& [changes, index] = origins.changes_of(checkpoint.resource);
  size_t left =
      std::ranges::lower_bound(changes, first, {}, &ResourceChange::event) - changes.begin();
  while ((left = index.back_to_overlap(left, {start, start + extent.count})) > 0) {
    const ResourceChange& change = changes[--left];
    const bool by_shader =
        change.kind == "read_write" || change.kind == "counter" || change.kind == "stream_output";
    if (change.is_copy() || (checkpoint.kind == "output" && !by_shader)) break;
    first = change.event;
  }
  return first;
}

const std::optional<std::string>& PriorContents::hash(const CheckpointInfo& checkpoint) {
  const auto [known, is_new] = hashes_.try_emplace(checkpoint.id);
  if (is_new) known->second = find_hash(checkpoint);
  return known->second;
}

std::optional<std::string> PriorContents::find_hash(const CheckpointInfo& checkpoint) {
  if (checkpoint.kind == "input") return std::nullopt;  // It follows no work.
  const Moment before{.event = first_event(checkpoint)};
  const Extent extent = extent_of(checkpoint);
  const std::vector<Origin> origins =
      buffers_.origins().trace(before, checkpoint.resource, extent.start, extent.count);
  // Where a write has no copy, a later one may stand in, which could be this very checkpoint.
  const auto is_earlier = [&](const Origin& origin) {
    return origin.copy && (origin.copy->event < before.event ||
                           (origin.copy->event == before.event &&
                            origin.copy->phase == ResourceChange::Phase::Before));
  };
  if (origins.empty() || !std::ranges::all_of(origins, is_earlier)) return std::nullopt;
  if (const ResourceChange& copy = *origins[0].copy;
      origins.size() == 1 && copy.end - copy.start == extent.count) {
    return copy.blob;
  }
  return to_hex(
      hash_bytes(checkpoint.is_buffer()
                     ? buffers_.at(before, checkpoint.resource, extent.start, extent.count).bytes
                     : joined_slices(file_, origins)));
}

}  // namespace fp
