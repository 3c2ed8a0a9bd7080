// Finds out whether ExecuteIndirect obeys commands that change bindings. No feature tells: some
// runtimes make any command signature, and then pass over all but its last argument.
#pragma once

#include "d3d12/api/direct3d.h"

namespace fp {

bool obeys_indirect_bindings(ID3D12Device* device);

}  // namespace fp
