// The stand-in for vkd3d-proton's Linux library. It is preloaded, so a program that is linked to
// that library finds these functions first.
#include <dlfcn.h>
#include <unistd.h>

#include "base/text.h"
#include "capture/guard.h"
#include "d3d12/intercept/wrappers.h"
#include "d3d12/player/vulkan_adapters.h"
#include "d3d12/record/ran_on.h"
#include "format/setting_keys.h"
#include "format/standin_files.h"
#include "launch/shared_progress.h"
#include "launch/this_process.h"

namespace fp::standin {
namespace {

namespace fs = std::filesystem;

template <class Function>
Function real_export(const char* name) {
  return reinterpret_cast<Function>(dlsym(RTLD_NEXT, name));
}

bool start_recorder() noexcept {
  static const bool started = record::guarded([] {
    const std::string folder = variable(kSpoolFolderVariable);
    if (folder.empty()) return false;
    open_log(fs::path(folder) / kLogFile);
    log_line(text("Loaded into {} (process {})", own_executable().string(), getpid()));
    CaptureSettings settings = resolve_settings(settings_in_environment(environment()));
    settings.folder = folder;
    share_progress(folder);
    record::start(settings);
    return true;
  });
  return started;
}

std::string introduce(IUnknown* device) {
  Dl_info runtime{.dli_fname = ""};
  dladdr(real_export<void*>("D3D12CreateDevice"), &runtime);
  void* const physical = proton_physical_device(device);
  const Adapter adapter = physical ? describe_vulkan_adapter(physical) : Adapter{};
  record::note_adapter(
      {.runtime = runtime.dli_fname, .adapter = adapter.name, .driver = adapter.driver});
  return adapter.name;
}

}  // namespace
}  // namespace fp::standin

extern "C" HRESULT D3D12CreateDevice(IUnknown* adapter, D3D_FEATURE_LEVEL level, REFIID iid,
                                     void** device) {
  using namespace fp;
  const auto real = standin::real_export<PFN_D3D12_CREATE_DEVICE>("D3D12CreateDevice");
  const HRESULT result = real ? real(adapter, level, iid, device) : E_NOTIMPL;
  if (!device || !standin::start_recorder()) return result;
  FAILED(result) ? standin::note_failed_device(result) : standin::note_device();
  if (FAILED(result) || !*device) return result;
  const HRESULT wrapped = intercept::wrap_device(
      iid, device,
      record::guarded([&] { return standin::introduce(static_cast<IUnknown*>(*device)); }));
  return FAILED(wrapped) ? wrapped : result;
}

extern "C" HRESULT D3D12GetInterface(REFCLSID kind, REFIID iid, void** object) {
  using namespace fp;
  const auto real = standin::real_export<PFN_D3D12_GET_INTERFACE>("D3D12GetInterface");
  const HRESULT result = real ? real(kind, iid, object) : E_NOINTERFACE;
  if (FAILED(result) || !standin::start_recorder()) return result;
  const HRESULT wrapped = intercept::wrap_factory(iid, object);
  return FAILED(wrapped) ? wrapped : result;
}

// For include/frameproof.h.
extern "C" int FrameproofBeginCapture() {
  return fp::standin::start_recorder() && fp::record::begin_capture();
}
extern "C" int FrameproofEndCapture() {
  return fp::standin::start_recorder() && fp::record::end_capture();
}
