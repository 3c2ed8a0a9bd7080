// Finds the copy that holds one slice of a texture at a moment.
#pragma once

#include "inspect/checkpoints.h"
#include "inspect/missing_write.h"
#include "inspect/origins.h"

namespace fp {

struct ImageSlice {
  ObjectId resource = ObjectId::None;
  uint64_t mip = 0;
  uint64_t slice = 0;  // Of an array, or of a volume.
  uint64_t plane = 0;
};

struct HeldImage {
  // In the format of the event's view of it, if it has just one. Empty if the image is unknown.
  std::optional<CheckpointInfo> copy;
  uint64_t z = 0;  // Which of the copy's slices.
  std::optional<MissingWrite> missing;
  std::optional<uint64_t> writer;  // The last event that had written it by then.
};

CheckpointInfo find_copy(const FrameFile& file, const ResourceChange& copy);

// Each throws an Error for a buffer or a wrong part, which gives the valid range.
HeldImage held_image(Origins& origins, Moment moment, const ImageSlice& image);
std::vector<const ResourceChange*> changes_of_image(Origins& origins, const ImageSlice& image);

// As /api/held in docs/viewer.md.
Json held_image_json(const HeldImage& image);

}  // namespace fp
