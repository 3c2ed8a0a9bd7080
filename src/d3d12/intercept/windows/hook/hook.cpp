// frameproof-hook.dll: leads the calls that make devices and factories to the stand-in d3d12.dll,
// whichever d3d12.dll and dxgi.dll the process loads. It loads the stand-in only at the first.
#include <windows.h>

#include <algorithm>
#include <array>
#include <utility>

#include "d3d12/intercept/windows/hook/children.h"
#include "d3d12/intercept/windows/hook/redirection.h"
#include "d3d12/intercept/windows/hook/vendors.h"
#include "d3d12/intercept/windows/nesting.h"
#include "d3d12/intercept/windows/own_module.h"

namespace fp::standin {
namespace {

constexpr const char* kCaughtNames[] = {
    "D3D12CreateDevice", "D3D12GetInterface",  "D3D12EnableExperimentalFeatures",
    "CreateDXGIFactory", "CreateDXGIFactory1", "CreateDXGIFactory2"};

struct Caught {
  HMODULE module = nullptr;
  const char* name = nullptr;
  AnyFunction original = nullptr;
};

// They are filled under the loader's lock. There is room for six of each DLL.
std::array<Caught, 36> caught_exports;
size_t caught_count = 0;
std::atomic<bool> has_caught_a_call = false;

// A process must have one recorder, so a stand-in beside the program comes first.
FARPROC standin_export(const char* name) {
  const bool is_beside =
      GetFileAttributesW(path_beside(nullptr, L".frameproof").c_str()) != INVALID_FILE_ATTRIBUTES;
  for (const HMODULE neighbour : {is_beside ? nullptr : pinned_own_module(), pinned_own_module()}) {
    const HMODULE standin = LoadLibraryW(path_beside(neighbour, L"d3d12.dll").c_str());
    if (const FARPROC found = standin ? GetProcAddress(standin, name) : nullptr) return found;
  }
  return nullptr;
}

// None of them has more than four arguments.
template <size_t kIndex>
Word catch_call(Word a, Word b, Word c, Word d) {
  const auto& [module, name, original] = caught_exports[kIndex];
  const Nesting<Caught> nesting;
  has_caught_a_call = true;
  using Serve = Word (*)(const char*, AnyFunction, Word, Word, Word, Word);
  const auto serve = as_function<Serve>(
      nesting.outermost() ? standin_export("FrameproofServeCaughtCall") : nullptr);
  return serve ? serve(name, original, a, b, c, d) : original(a, b, c, d, 0, 0, 0, 0, 0, 0);
}

constexpr auto kCatchers = []<size_t... kIndices>(std::index_sequence<kIndices...>) {
  return std::array{catch_call<kIndices>...};
}(std::make_index_sequence<caught_exports.size()>());

bool is_runtime(HMODULE module) {
  return (has_name(module, L"d3d12.dll") || has_name(module, L"dxgi.dll")) &&
         !GetProcAddress(module, "FrameproofStandin");
}

void catch_exports(HMODULE module) {
  if (std::ranges::contains(caught_exports, module, &Caught::module) || !is_runtime(module)) return;
  module_holding(module);
  for (const char* name : kCaughtNames) {
    if (caught_count == caught_exports.size()) return;
    void* const catcher = reinterpret_cast<void*>(kCatchers[caught_count]);
    caught_exports[caught_count] = {module, name,
                                    as_function<AnyFunction>(GetProcAddress(module, name))};
    const void* const original = redirect_export(module, name, catcher);
    if (!original) continue;
    ++caught_count;
    redirect_imports(original, catcher);
  }
}

bool keeps_from_vendors(void* object) {
  if (!has_caught_a_call) return false;
  static const auto ask =
      as_function<bool (*)(void*)>(standin_export("FrameproofKeepsFromVendors"));
  return ask && ask(object);
}

int call_standin(const char* name) {
  if (!has_caught_a_call) return 0;
  const auto function = as_function<int (*)()>(standin_export(name));
  return function ? function() : 0;
}

}  // namespace

// For include/frameproof.h, where no stand-in lies beside the program.
extern "C" __declspec(dllexport) int FrameproofBeginCapture() {
  return call_standin("FrameproofBeginCapture");
}
extern "C" __declspec(dllexport) int FrameproofEndCapture() {
  return call_standin("FrameproofEndCapture");
}

extern "C" BOOL WINAPI DllMain(HINSTANCE, DWORD reason, void*) {
  if (reason == DLL_PROCESS_ATTACH) {
    pinned_own_module();
    follow_children();
    watch_modules(catch_exports);
    guard_vendors(keeps_from_vendors);
  }
  return TRUE;
}

}  // namespace fp::standin
