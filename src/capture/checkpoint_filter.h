// Applies the user's choice of checkpoints.
#pragma once

#include <functional>
#include <span>

#include "format/capture_settings.h"
#include "model/copies.h"

namespace fp {

// Each is true where the filter has no entry of that sort.
bool allows_markers(const CheckpointFilter& filter, std::span<const std::string> enclosing);
// `writer` is null where no shader wrote it.
bool allows_shader(const CheckpointFilter& filter, const Hash* writer);
bool allows_checkpoint(const CheckpointFilter& filter, CopyKind kind,
                       const std::function<std::string()>& resource_name);

}  // namespace fp
