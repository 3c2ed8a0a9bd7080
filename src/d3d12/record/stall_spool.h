// Writes the work around a stall that no capture holds. It has the calls and their shaders, and no
// resources, which the GPU can no longer copy.
#pragma once

#include "d3d12/record/object.h"
#include "d3d12/record/trail.h"

namespace fp::record {

// With no plan.
steps::Submission submission_of(const TrailWork& work);

Bytes encoded_wait(const Object& fence, uint64_t value);

void write_stall_spool(const std::filesystem::path& path,
                       std::span<const TrailOfQueue* const> stalled, const StallCause& cause);

}  // namespace fp::record
