// Faults of each call of one kind, as the variable FAULT says:
//   drop:NAME   the command list's method of that name does nothing
//   spoil:NAME  it gets a slightly wrong argument
// Several names may be joined by commas. Frameproof's own copies are spared, so that only a
// comparison can find the fault.
#pragma once

#include <string>

#include "d3d12/api/direct3d.h"

// False if `fault` is of another kind.
bool make_calls_wrong(ID3D12GraphicsCommandList2* list, const std::string& fault);
