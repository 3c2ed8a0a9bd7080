// Chooses the copies that hold a whole subresource at the capture's start.
#pragma once

#include "inspect/held_image.h"

namespace fp {

// One copy, or the pieces of a buffer in order. Throws an Error unless they make up all of it.
std::vector<CheckpointInfo> initial_contents(const FrameFile& file, ObjectId resource,
                                             uint64_t subresource);

ImageSlice whole_image(Origins& origins, ObjectId texture, uint64_t subresource);

}  // namespace fp
