// A runtime whose lists do nothing, so that all of a call's instructions are the wrapper's.
#pragma once

#include "d3d12/api/direct3d.h"

namespace fp::bench {

// It makes allocators and lists. They take draws and root arguments, and live until the exit.
ID3D12Device* make_null_device();

}  // namespace fp::bench
