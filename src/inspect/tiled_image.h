// Puts an image of a reserved texture together from its tiles.
#pragma once

#include "inspect/checkpoints.h"
#include "inspect/resource_changes.h"

namespace fp {

// `changes` are those of the image so far. Empty unless they end with tiles, and nothing that has
// no copy came before those. Where no tile is mapped it has zeroes, as a shader reads there.
std::optional<Bytes> tiled_image(const FrameFile& file, const CheckpointInfo& like,
                                 std::span<const ResourceChange* const> changes);

}  // namespace fp
