// Makes a view again from what was kept of it.
#pragma once

#include "d3d12/api/call.h"

namespace fp {

// A view of a resource that is gone becomes a null view. False if nothing could be written.
bool write_view(ID3D12Device* device, Descriptor view, api::Translator& translator,
                D3D12_CPU_DESCRIPTOR_HANDLE slot);

}  // namespace fp
