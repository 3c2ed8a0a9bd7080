#include <cstdio>

#include "base/error.h"
#include "d3d12/player/removal.h"
#include "d3d12/replay/runtime.h"

namespace fp {
namespace {

LONG WINAPI report_crash(EXCEPTION_POINTERS* crash) {
  const std::string message =
      text("frameproof: the replay crashed with exception {:#x} at {}\n",
           crash->ExceptionRecord->ExceptionCode,
           static_cast<const void*>(crash->ExceptionRecord->ExceptionAddress));
  std::fputs(message.c_str(), stderr);
  std::fflush(nullptr);
  TerminateProcess(GetCurrentProcess(), static_cast<UINT>(ExitCode::RuntimeFailed));
  return EXCEPTION_EXECUTE_HANDLER;
}

HMODULE load_d3d12(const std::filesystem::path& folder) {
  if (folder.empty()) return LoadLibraryExW(L"d3d12.dll", nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
  const std::filesystem::path home = std::filesystem::absolute(folder).make_preferred();
  // The runtime asks for these by name, and must get the ones beside it.
  for (const char* part : {"dxgi.dll", "d3d12core.dll"}) {
    LoadLibraryExW((home / part).c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
  }
  return LoadLibraryExW((home / "d3d12.dll").c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
}

}  // namespace

Com<ID3D12Device> open_runtime(const std::filesystem::path& folder, bool with_dred) {
  SetUnhandledExceptionFilter(report_crash);
  const HMODULE library = load_d3d12(folder);
  const FARPROC entry = library ? GetProcAddress(library, "D3D12CreateDevice") : nullptr;
  if (!entry) {
    runtime_failed("cannot load d3d12.dll from {} (Windows error {})",
                   folder.empty() ? "the system" : folder.string(), GetLastError());
  }
  if (with_dred) {
    switch_dred_on(reinterpret_cast<PFN_D3D12_GET_DEBUG_INTERFACE>(
        reinterpret_cast<void*>(GetProcAddress(library, "D3D12GetDebugInterface"))));
  }
  const auto create = reinterpret_cast<PFN_D3D12_CREATE_DEVICE>(reinterpret_cast<void*>(entry));
  Com<ID3D12Device> device;
  check(create(nullptr, D3D_FEATURE_LEVEL_11_0, device.iid(), device.out()),
        "making a Direct3D 12 device");
  return device;
}

}  // namespace fp
