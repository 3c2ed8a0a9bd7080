#include "inspect/resource_copies.h"

#include <algorithm>

#include "base/error.h"

namespace fp {
namespace {

// A buffer is saved in pieces, and only where the frame uses it.
void require_whole_buffer(const FrameFile& file, const std::vector<CheckpointInfo>& pieces) {
  const uint64_t id = std::to_underlying(pieces.front().resource);
  uint64_t end = 0;
  for (const CheckpointInfo& piece : pieces) end += piece.start == end ? piece.size : 0;
  if (file.prepare("SELECT 1 FROM resources WHERE id = ? AND width = ?").with(id, end).step())
    return;
  bad_input(
      "the capture has only parts of buffer {} as it was at the start, as its bytes {} to {} in "
      "--contents {}; `frameproof resource` lists them all",
      id, pieces.front().start, pieces.front().start + pieces.front().size - 1,
      std::to_underlying(pieces.front().id));
}

}  // namespace

std::vector<CheckpointInfo> initial_contents(const FrameFile& file, ObjectId resource,
                                             uint64_t subresource) {
  const uint64_t id = std::to_underlying(resource);
  std::vector<CheckpointInfo> all = copies_of_resource(file, resource);
  const auto tile = std::ranges::find_if(all, [&](const CheckpointInfo& copy) {
    return copy.is_tile() && copy.subresource == subresource;
  });
  if (tile != all.end()) {
    Origins origins(file);
    const HeldImage held = held_image(origins, {.event = std::to_underlying(tile->event)},
                                      whole_image(origins, resource, subresource));
    if (!held.copy) bad_input("resource {} has no image: {}", id, held.reason());
    return {*held.copy};
  }
  std::erase_if(all, [](const CheckpointInfo& copy) { return copy.kind != "initial"; });
  if (all.empty()) {
    bad_input(
        "resource {} has no initial contents; `frameproof resource` lists what else there is of "
        "it, "
        "for --contents ID or --checkpoint ID",
        id);
  }
  const auto [least, greatest] = std::ranges::minmax(all, {}, &CheckpointInfo::subresource);
  std::erase_if(all, [&](const CheckpointInfo& copy) { return copy.subresource != subresource; });
  if (all.empty()) {
    bad_input(
        "resource {} has no initial contents for subresource {}: those that the frame uses run "
        "from "
        "{} to {}",
        id, subresource, least.subresource, greatest.subresource);
  }
  if (!all.front().is_buffer()) return {all.front()};
  std::ranges::sort(all, {}, &CheckpointInfo::start);
  require_whole_buffer(file, all);
  return all;
}

ImageSlice whole_image(Origins& origins, ObjectId texture, uint64_t subresource) {
  const MemoryPlace& place = origins.place_of(texture);
  const uint64_t mips = std::max<uint64_t>(place.mips, 1);
  return {.resource = texture,
          .mip = subresource % mips,
          .slice = subresource / mips % place.layers(),
          .plane = subresource / mips / place.layers(),
          .all_slices = true};
}

}  // namespace fp
