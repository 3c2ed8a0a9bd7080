// Finds what a capture needs and a runtime lacks, without running any of it.
#pragma once

#include <set>
#include <string>

#include "d3d12/api/direct3d.h"
#include "model/backend.h"
#include "store/frame_file.h"

namespace fp {

// One line for each lack. Runtimes claim less than they can do, so a missing claim counts only once
// the runtime has also refused to make the object that needs it. A frame that `ran_here` does not
// lack what the runtime passes over in silence, since its live run did without.
std::set<std::string> find_lacks(const FrameFile& file, ID3D12Device* device, Purpose purpose,
                                 bool ran_here);

}  // namespace fp
