// Finds the entries of a checkpoint filter that nothing in a capture answers to.
#pragma once

#include "format/capture_settings.h"
#include "store/frame_file.h"

namespace fp {

// A sentence for each. Or one for the whole filter, if each entry matches and none is left.
std::vector<std::string> unmatched_filters(const FrameFile& file, const CheckpointFilter& filter);

}  // namespace fp
