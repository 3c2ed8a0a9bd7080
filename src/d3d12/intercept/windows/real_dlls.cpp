#include "d3d12/intercept/windows/real_dlls.h"

#include <atomic>

#include "base/disk.h"
#include "base/log.h"
#include "base/text.h"
#include "d3d12/intercept/windows/activation.h"
#include "d3d12/player/adapter.h"
#include "format/standin_files.h"
#include "launch/handle_windows.h"

namespace fp::standin {
namespace {

namespace fs = std::filesystem;

thread_local const CaughtCall* caught_call = nullptr;

std::optional<fs::path> in_chosen_runtime(std::string_view name) {
  const CaptureSettings* const settings = active_settings();
  if (!settings || settings->runtime.empty()) return std::nullopt;
  return (fs::path(settings->runtime) / name).make_preferred();
}

fs::path in_system(std::string_view name) {
  wchar_t system[MAX_PATH]{};
  GetSystemDirectoryW(system, MAX_PATH);
  return fs::path(system) / name;
}

fs::path real_path(std::string_view name) {
  // A runtime need not bring a DXGI of its own.
  const std::optional<fs::path> chosen = in_chosen_runtime(name);
  if (chosen && (name == "d3d12.dll" || fs::exists(*chosen))) return *chosen;
  fs::path chained = standin_folder() / text("{}{}", name, kChainedSuffix);
  return fs::exists(chained) ? chained : in_system(name);
}

HMODULE load(const fs::path& path) {
  const HMODULE module = LoadLibraryW(path.c_str());
  const std::string cause = module ? "" : last_error_text();
  log_line(module ? text("Using {}", path.string())
                  : text("{} could not be loaded: {}", path.string(), cause));
  return module;
}

HMODULE load_dxgi() {
  // Of two DLLs with one name, the name alone finds the one that was loaded first.
  LoadLibraryW((standin_folder() / "dxgi.dll").c_str());
  return load(real_path("dxgi.dll"));
}

HMODULE load_d3d12() {
  real_dxgi_export("CreateDXGIFactory1");
  // vkd3d-proton loads its core by name alone, which would find the system's.
  const std::optional<fs::path> core = in_chosen_runtime("d3d12core.dll");
  if (core && fs::exists(*core)) load(*core);
  return load(real_path("d3d12.dll"));
}

// No lock is held while loading: a DLL may call the stand-ins as it starts, and loading one twice
// does no harm.
template <HMODULE (*kLoad)()>
AnyFunction find_export(const char* name) noexcept try {
  static std::atomic<HMODULE> module;
  if (!module) module = kLoad();
  const FARPROC found = module ? GetProcAddress(module, name) : nullptr;
  // Given only a name, Wine prefers the module that it last looked up. That must not be the real
  // one, or the program's next LoadLibrary would pass the stand-in by.
  pinned_own_module();
  return reinterpret_cast<AnyFunction>(reinterpret_cast<void*>(found));
} catch (const std::exception& error) {
  log_line(error.what());
  return nullptr;
}

AnyFunction caught_export(std::string_view name) {
  const CaptureSettings* const settings = active_settings();
  const bool counts = caught_call && (!settings || settings->runtime.empty());
  return counts && caught_call->name == name ? caught_call->original : nullptr;
}

}  // namespace

CompatString d3d12_compat_string;

CaughtCall::CaughtCall(const char* name, AnyFunction original) : name(name), original(original) {
  caught_call = this;
}

CaughtCall::~CaughtCall() { caught_call = nullptr; }

AnyFunction real_d3d12_export(const char* name) noexcept {
  if (const AnyFunction caught = caught_export(name)) return caught;
  d3d12_compat_string.pass_on(find_export<load_d3d12>);
  return find_export<load_d3d12>(name);
}

AnyFunction real_dxgi_export(const char* name) noexcept {
  const AnyFunction caught = caught_export(name);
  return caught ? caught : find_export<load_dxgi>(name);
}

std::string real_runtime_name() {
  const AnyFunction caught = caught_export("D3D12CreateDevice");
  const fs::path path = caught
                            ? fs::path(module_path(module_holding(reinterpret_cast<void*>(caught))))
                            : real_path("d3d12.dll");
  return is_same_file(path, in_system("d3d12.dll")) ? system_runtime_name() : path.string();
}

}  // namespace fp::standin
