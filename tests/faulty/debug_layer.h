// A debug layer with the filters and callbacks that Microsoft documents for ID3D12InfoQueue1.
#pragma once

#include "d3d12/api/com.h"

// What D3D12GetDebugInterface gives.
ID3D12Debug* debug_interface();

// Does nothing unless the layer was switched on. It objects to a draw of no instance, a dispatch of
// no group, each copy of a buffer and each submission. What passes the storage filter is printed,
// where Microsoft's layer would break.
void add_debug_layer(ID3D12Device* device, ID3D12CommandQueue* queue,
                     ID3D12GraphicsCommandList* list);
