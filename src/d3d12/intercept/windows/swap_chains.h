// Sees Direct3D 12's swap chains by patching DXGI's vtables. DXGI's objects get no wrappers, so
// their identity and counts stay the runtime's, and those of other APIs behave as before.
#pragma once

#include "d3d12/api/direct3d.h"

namespace fp::standin {

// From now on, this factory and all that share its vtable are watched.
void watch_factory(IUnknown* factory) noexcept;

}  // namespace fp::standin
