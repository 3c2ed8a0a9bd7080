// How the commands word a checkpoint for people.
#pragma once

#include "inspect/checkpoints.h"

namespace fp {

// Its name, or "resource 7" if it has none.
std::string resource_text(ObjectId id, const std::string& name);

// As "Depth (mip 1, stencil)".
std::string resource_text(const CheckpointInfo& checkpoint);

// The format's name, or "buffer".
std::string format_text(const CheckpointInfo& checkpoint);

// As "1280x720", "32x32x8", "64x64, 4 samples", or for a buffer "1.5 KiB".
std::string extent_text(const CheckpointInfo& checkpoint);

}  // namespace fp
