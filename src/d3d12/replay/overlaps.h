// Chooses the placed textures that share memory with others in a replay too.
#pragma once

#include <set>

#include "format/ids.h"
#include "store/frame_file.h"

namespace fp {

// Those that overlap another resource, but for any whose stored contents could spoil what another
// holds by then, or be spoiled: a capture need not show which of them really had the memory.
std::set<ObjectId> overlapping_textures(const FrameFile& file);

}  // namespace fp
