// Where a binding is, in the words of the capture's API.
#pragma once

#include "inspect/json_rows.h"
#include "store/frame_file.h"

namespace fp {

// Vulkan has sets and bindings where Direct3D has spaces and registers.
bool binds_by_sets(const FrameFile& file);
// For such a capture, gives a row of `bindings` or of a reflection the keys "set", which is null
// for push constants and addresses, and "element", for one element of an array.
void add_set(Json& binding);

// As "ps t0", "cs u1 space2", "ps set 0 binding 1[3]" or "target 0".
std::string binding_place(const Json& binding);

}  // namespace fp
