// Whether a region can be copied as it stands, and through which states.
#pragma once

#include <expected>

#include "d3d12/interpret/access.h"
#include "d3d12/plan/plan.h"

namespace fp {

// A copy out of the region's state in `states` and back to it, on a list of this type; or why there
// can be none.
std::expected<Copy, Gap> copy_from(const TrackedResource& resource, const Region& region,
                                   const ResourceState& states, D3D12_COMMAND_LIST_TYPE list_type);

// The same for what a shader or a UAV clear can write. Empty if a slot that the shader need not
// use holds something that is not writable now.
std::optional<std::expected<Copy, Gap>> copy_of_output(const Access& access,
                                                       D3D12_COMMAND_LIST_TYPE list_type);

// The same for what a clear, a copy or a resolve has written.
std::expected<Copy, Gap> copy_of_transfer(const Access& access, D3D12_COMMAND_LIST_TYPE list_type);

// The same for bytes of a buffer that a call is about to read.
std::expected<Copy, Gap> copy_of_input(const TrackedResource& buffer, const Region& region,
                                       D3D12_COMMAND_LIST_TYPE list_type);

// Gives `copy` the states of `other`.
void take_states(Copy& copy, const Copy& other);

// The same for the value that SetPredication is about to read.
std::expected<Copy, Gap> copy_of_predicate(const Access& access, D3D12_COMMAND_LIST_TYPE list_type);

}  // namespace fp
