// Stands between a replay and the runtime's objects. It calls them by the convention that the
// runtime was built with, and keeps runtime_guard.h told of the call that is under way.
#pragma once

#include "d3d12/api/com.h"

namespace fp {

// Microsoft's is that of libvkd3d, even on Linux.
enum class Convention : uint8_t { Native, Microsoft };

// Takes over one reference to an ID3D12Device. All that the result makes is a proxy too.
Com<ID3D12Device> proxy_for(void* device, Convention convention);

}  // namespace fp
