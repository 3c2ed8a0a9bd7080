// Applies the user's choice of checkpoints.
#pragma once

#include <span>

#include "d3d12/interpret/objects.h"
#include "format/capture_settings.h"
#include "model/copies.h"

namespace fp {

// Each is true where the filter has no entry of that sort.
bool allows_markers(const CheckpointFilter& filter, std::span<const std::string> enclosing);
bool allows_shader(const CheckpointFilter& filter, const PipelineShader* writer);
bool allows_checkpoint(const CheckpointFilter& filter, CopyKind kind, ObjectId resource,
                       Objects& objects);

}  // namespace fp
