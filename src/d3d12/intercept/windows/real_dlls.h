// Loads the DLLs that the stand-ins stand in for: those of the `runtime` setting, or else those
// that were beside the program, or else the system's.
#pragma once

#include <string>

#include "d3d12/intercept/windows/own_module.h"

namespace fp::standin {

// Null if the DLL could not be loaded, which the log explains, or lacks the name.
AnyFunction real_d3d12_export(const char* name) noexcept;
AnyFunction real_dxgi_export(const char* name) noexcept;

// For a capture to name it by: the path of its d3d12.dll, unless that is the system's.
std::string real_runtime_name();

template <class Function>
Function as_function(AnyFunction any) {
  return reinterpret_cast<Function>(reinterpret_cast<void*>(any));
}

}  // namespace fp::standin
