// A runtime that does nothing, so that all of a program's time and instructions are the tool's.
#pragma once

#include "d3d12/api/direct3d.h"

namespace fp::bench {

// It makes what the game and a capture of it need. Its GPU is done at once, and writes nothing.
ID3D12Device* make_null_device();

}  // namespace fp::bench
