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

extern CompatString d3d12_compat_string;

// The hook has caught this thread's call to an export of another d3d12.dll or dxgi.dll. While this
// lives, that one is the real export of the name, unless the `runtime` setting says otherwise.
class CaughtCall {
 public:
  CaughtCall(const char* name, AnyFunction original);
  CaughtCall(const CaughtCall&) = delete;
  CaughtCall& operator=(const CaughtCall&) = delete;
  ~CaughtCall();

  std::string_view name;
  AnyFunction original;
};

}  // namespace fp::standin
