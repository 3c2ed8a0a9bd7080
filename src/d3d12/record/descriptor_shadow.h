// A copy of every descriptor heap, in a form that can be read.
#pragma once

#include "d3d12/record/object.h"

namespace fp::record {

void make_shadow(Object& device, ID3D12DescriptorHeap* real, DescriptorHeap& heap);
// Between these two, handles lead to the heap. It must have its id by then.
void start_shadow(Object& device, DescriptorHeap& heap);
void end_shadow(Object& device, DescriptorHeap& heap) noexcept;

// The live shader-visible heap that the handle lies in, or None.
ObjectId heap_of_handle(Object& device, uint64_t gpu_handle) noexcept;

}  // namespace fp::record
