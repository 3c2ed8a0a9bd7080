// A copy of every descriptor heap, in a form that can be read.
#pragma once

#include "d3d12/record/object.h"

namespace fp::record {

void start_shadow(Object& device, ID3D12DescriptorHeap* real, DescriptorHeap& heap);
void end_shadow(Object& device, DescriptorHeap& heap) noexcept;

Descriptor read_slot(DescriptorHeap& heap, uint32_t index) noexcept;

// Whether the handle lies in a live shader-visible heap.
bool is_live_handle(Object& device, uint64_t gpu_handle) noexcept;

}  // namespace fp::record
