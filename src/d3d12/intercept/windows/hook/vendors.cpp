#include "d3d12/intercept/windows/hook/vendors.h"

#include <array>

#include "d3d12/intercept/numbered_jumps.h"
#include "d3d12/intercept/windows/hook/redirection.h"
#include "d3d12/intercept/windows/own_module.h"

FP_NUMBERED_JUMPS(fp_nvapi_guards, 1024, fp_nvapi_function);

namespace fp::standin {
namespace {

bool (*is_refused)(void*) = nullptr;
const void* (*find_in_nvapi)(uint32_t id) = nullptr;
HRESULT (*create_in_amd_driver)(void* device, REFIID iid, void** out) = nullptr;
std::array<std::atomic<const void*>, std::size(fp_nvapi_guards)> nvapi_functions;

int nvapi_not_supported() {
  constexpr int kNotSupported = -104;
  return kNotSupported;
}

const void* find_guarded_in_nvapi(uint32_t id) {
  const void* const function = find_in_nvapi(id);
  for (size_t index = 0; function && index < nvapi_functions.size(); ++index) {
    const void* held = nullptr;
    if (nvapi_functions[index].compare_exchange_strong(held, function) || held == function)
      return fp_nvapi_guards[index];
  }
  return function;
}

HRESULT create_guarded_in_amd_driver(void* device, REFIID iid, void** out) {
  if (!is_refused(device)) return create_in_amd_driver(device, iid, out);
  if (out) *out = nullptr;
  return E_NOINTERFACE;
}

template <class Function>
void guard_export(HMODULE module, const char* name, Function& real, Function guarded) {
  if (real) return;
  real = as_function<Function>(GetProcAddress(module_holding(module), name));
  if (const void* original = redirect_export(module, name, reinterpret_cast<void*>(guarded)))
    redirect_imports(original, reinterpret_cast<void*>(guarded));
}

void guard_library(HMODULE module) {
  if (has_name(module, L"nvapi64.dll"))
    guard_export(module, "nvapi_QueryInterface", find_in_nvapi, &find_guarded_in_nvapi);
  if (has_name(module, L"amdxc64.dll")) {
    guard_export(module, "AmdExtD3DCreateInterface", create_in_amd_driver,
                 &create_guarded_in_amd_driver);
  }
}

}  // namespace

extern "C" [[gnu::used]] const void* fp_nvapi_function(void** arguments, size_t /*count*/,
                                                       size_t index) {
  return is_refused(arguments[0]) ? reinterpret_cast<const void*>(nvapi_not_supported)
                                  : nvapi_functions[index].load();
}

void guard_vendors(bool (*must_refuse)(void* object)) {
  is_refused = must_refuse;
  watch_modules(guard_library);
}

}  // namespace fp::standin
