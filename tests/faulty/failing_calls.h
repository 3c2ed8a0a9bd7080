// Calls that fail for want of memory, as the variable FAULT says:
//   fail     one call does
//   exhaust  so does each later call that makes an object
// The program chooses the call by setting FAULT_COUNTDOWN. Each call that can fail takes one from
// it, and the one that takes the last fails. Without the variable, all is well.
#pragma once

#include <string>

#include "d3d12/api/direct3d.h"

struct SampleObjects {
  ID3D12Device* device;
  ID3D12CommandQueue* queue;
  ID3D12GraphicsCommandList* list;
  ID3D12Fence* fence;
};

// False if `fault` is of another kind.
bool make_calls_fail(const SampleObjects& objects, const std::string& fault);
