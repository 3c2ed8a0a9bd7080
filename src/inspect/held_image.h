// Finds one slice of a texture at a moment: in a copy that holds it, or by having work redone.
#pragma once

#include "inspect/checkpoints.h"
#include "inspect/missing_write.h"
#include "inspect/origins.h"
#include "inspect/redo.h"

namespace fp {

struct ImageSlice {
  ObjectId resource = ObjectId::None;
  uint64_t mip = 0;
  uint64_t slice = 0;  // Of an array, or of a volume.
  uint64_t plane = 0;
  bool all_slices = false;  // Of a volume, from the first.
};

struct HeldImage {
  // In the format of the event's view of it, if it has just one. Empty if the image is unknown.
  std::optional<CheckpointInfo> copy;
  uint64_t z = 0;  // Which of the copy's slices.
  std::optional<MissingWrite> missing;
  std::optional<uint64_t> writer;  // The last event that had written it by then.
  std::optional<Provenance> provenance;
  std::string why_unknown;  // Empty if `missing` says all.

  std::string reason() const { return why_unknown.empty() ? unknown_reason(missing) : why_unknown; }
};

// Of a volume. Each part has a copy.
Bytes joined_slices(const FrameFile& file, const std::vector<Origin>& parts);

CheckpointInfo find_copy(const FrameFile& file, const ResourceChange& copy);

// Each throws an Error for a buffer or a wrong part, which gives the valid range.
HeldImage held_image(Origins& origins, Moment moment, const ImageSlice& image,
                     Redo* redo = nullptr);
Region region_of(Origins& origins, const ImageSlice& image);
// What a copy of it would be like, in the format in which the event sees it.
CheckpointInfo image_like(Origins& origins, uint64_t event, const ImageSlice& image);
std::vector<const ResourceChange*> changes_of_image(Origins& origins, const ImageSlice& image);

// As /api/held in docs/viewer.md.
Json held_image_json(const HeldImage& image);

}  // namespace fp
