// The exports of the stand-in d3d12.dll. d3d12.def gives them their names and ordinals.
// clang-format off
#include "d3d12/api/com.h"
#include <dxgi1_4.h>
// clang-format on

#include <mutex>

#include "base/log.h"
#include "base/text.h"
#include "d3d12/intercept/registry.h"
#include "d3d12/intercept/windows/activation.h"
#include "d3d12/intercept/windows/hook/vendors.h"
#include "d3d12/intercept/windows/nesting.h"
#include "d3d12/intercept/windows/real_dlls.h"
#include "d3d12/intercept/windows/swap_chains.h"
#include "d3d12/intercept/wrappers.h"
#include "d3d12/player/adapter.h"
#include "d3d12/player/removal.h"
#include "d3d12/player/vulkan_device.h"
#include "d3d12/record/ran_on.h"
#include "launch/shared_progress.h"

namespace fp::standin {
namespace {

struct MakingDevice;

// Proton's NVAPI and AGS ask a device for interfaces, as any other caller does.
std::atomic<bool> vendors_take_wrappers = false;

void switch_debug_layer_on() {
  const auto get =
      as_function<PFN_D3D12_GET_DEBUG_INTERFACE>(real_d3d12_export("D3D12GetDebugInterface"));
  Com<ID3D12Debug> debug;
  if (get && SUCCEEDED(get(debug.iid(), debug.out()))) debug->EnableDebugLayer();
}

HRESULT watched(HRESULT result, void** factory) {
  if (SUCCEEDED(result) && factory && *factory && active_settings()) {
    watch_factory(static_cast<IUnknown*>(*factory));
  }
  return result;
}

HRESULT create_factory(REFIID iid, void** factory) {
  const auto real = as_function<decltype(&create_factory)>(real_dxgi_export("CreateDXGIFactory"));
  return real ? watched(real(iid, factory), factory) : E_NOTIMPL;
}

HRESULT create_factory1(REFIID iid, void** factory) {
  const auto real = as_function<decltype(&create_factory1)>(real_dxgi_export("CreateDXGIFactory1"));
  return real ? watched(real(iid, factory), factory) : E_NOTIMPL;
}

HRESULT create_factory2(UINT flags, REFIID iid, void** factory) {
  const auto real = as_function<decltype(&create_factory2)>(real_dxgi_export("CreateDXGIFactory2"));
  return real ? watched(real(flags, iid, factory), factory) : E_NOTIMPL;
}

// Called once for each device made. The factory that it makes also gets DXGI's vtable watched in a
// program that loaded the system's dxgi.dll by its full path.
std::string introduce_device(IUnknown* given, ID3D12Device* device) try {
  note_device();
  if (!device) return {};
  LUID luid{};
  device->GetAdapterLuid(&luid);
  Com<IDXGIFactory4> factory;
  create_factory1(factory.iid(), factory.out());
  auto adapter = given ? query<IDXGIAdapter>(given) : Com<IDXGIAdapter>();
  if (!adapter && factory) factory->EnumAdapterByLuid(luid, adapter.iid(), adapter.out());
  const Adapter described = describe_running_adapter(device, adapter.get());
  record::note_adapter({.runtime = real_runtime_name(),
                        .adapter = described.name,
                        .driver = described.driver,
                        .sdk = sdk_version(device)});
  vendors_take_wrappers = proton_handles(device).physical != nullptr;
  log_line(text("Made a device on the adapter '{}'", described.name));
  return described.name;
} catch (const std::exception&) {
  return {};
}

}  // namespace

extern "C" HRESULT standin_D3D12CreateDevice(IUnknown* adapter, D3D_FEATURE_LEVEL level, REFIID iid,
                                             void** device) {
  const Nesting<MakingDevice> nesting;
  const auto real = as_function<PFN_D3D12_CREATE_DEVICE>(real_d3d12_export("D3D12CreateDevice"));
  const bool wanted = device && nesting.outermost() && start_recorder();
  if (wanted && active_settings()->breadcrumbs) {
    switch_dred_on(
        as_function<PFN_D3D12_GET_DEBUG_INTERFACE>(real_d3d12_export("D3D12GetDebugInterface")));
  }
  // Once there is a device, that would remove it.
  static std::once_flag first_device;
  if (wanted && active_settings()->debug_layer) std::call_once(first_device, switch_debug_layer_on);
  const HRESULT result = real ? real(adapter, level, iid, device) : DXGI_ERROR_UNSUPPORTED;
  if (!wanted) return result;
  if (FAILED(result) || !*device) {
    note_failed_device(result);
    return result;
  }
  std::string name =
      introduce_device(adapter, query<ID3D12Device>(static_cast<IUnknown*>(*device)).get());
  const HRESULT wrapped = intercept::wrap_device(iid, device, std::move(name));
  return FAILED(wrapped) ? wrapped : result;
}

extern "C" HRESULT standin_D3D12GetInterface(REFCLSID kind, REFIID iid, void** object) {
  const Nesting<MakingDevice> nesting;
  const auto real = as_function<PFN_D3D12_GET_INTERFACE>(real_d3d12_export("D3D12GetInterface"));
  const HRESULT result = real ? real(kind, iid, object) : E_NOINTERFACE;
  if (FAILED(result) || !nesting.outermost() || !start_recorder()) return result;
  [[maybe_unused]] static const auto set_once = intercept::describe_adapter = introduce_device;
  const HRESULT wrapped = intercept::wrap_factory(iid, object);
  return FAILED(wrapped) ? wrapped : result;
}

extern "C" HRESULT standin_D3D12EnableExperimentalFeatures(UINT count, const IID* features,
                                                           void* details, UINT* sizes) {
  const auto real = as_function<decltype(&standin_D3D12EnableExperimentalFeatures)>(
      real_d3d12_export("D3D12EnableExperimentalFeatures"));
  const HRESULT result = real ? real(count, features, details, sizes) : E_NOINTERFACE;
  if (SUCCEEDED(result)) record::note_experimental_features({features, features ? count : 0});
  return result;
}

FRAMEPROOF_FORWARD(GetBehaviorValue, real_d3d12_export, 0)
FRAMEPROOF_FORWARD(D3D12GetDebugInterface, real_d3d12_export, E_NOINTERFACE)
FRAMEPROOF_FORWARD(D3D12CoreCreateLayeredDevice, real_d3d12_export, E_NOTIMPL)
FRAMEPROOF_FORWARD(D3D12CoreGetLayeredDeviceSize, real_d3d12_export, 0)
FRAMEPROOF_FORWARD(D3D12CoreRegisterLayers, real_d3d12_export, E_NOTIMPL)
FRAMEPROOF_FORWARD(D3D12CreateRootSignatureDeserializer, real_d3d12_export, E_NOTIMPL)
FRAMEPROOF_FORWARD(D3D12CreateVersionedRootSignatureDeserializer, real_d3d12_export, E_NOTIMPL)
FRAMEPROOF_FORWARD(D3D12CreateVersionedRootSignatureDeserializerFromSubobjectInLibrary,
                   real_d3d12_export, E_NOTIMPL)
FRAMEPROOF_FORWARD(D3D12PIXEventsReplaceBlock, real_d3d12_export, 0)
FRAMEPROOF_FORWARD(D3D12PIXGetThreadInfo, real_d3d12_export, 0)
FRAMEPROOF_FORWARD(D3D12PIXNotifyWakeFromFenceSignal, real_d3d12_export, 0)
FRAMEPROOF_FORWARD(D3D12PIXReportCounter, real_d3d12_export, 0)
FRAMEPROOF_FORWARD(D3D12SerializeRootSignature, real_d3d12_export, E_NOTIMPL)
FRAMEPROOF_FORWARD(D3D12SerializeVersionedRootSignature, real_d3d12_export, E_NOTIMPL)

extern "C" void standin_SetAppCompatStringPointer(Word size, Word text) {
  d3d12_compat_string.keep(size, text);
}

extern "C" {
// Data cannot be forwarded. Debuggers read it, and find the real one by its module.
D3D12_DEVICE_REMOVED_EXTENDED_DATA standin_D3D12DeviceRemovedExtendedData{};
}

// For the stand-in dxgi.dll, which holds no logic of its own.
extern "C" void* FrameproofFindDxgiExport(const char* name) {
  const std::string_view wanted = name;
  if (wanted == "CreateDXGIFactory") return reinterpret_cast<void*>(create_factory);
  if (wanted == "CreateDXGIFactory1") return reinterpret_cast<void*>(create_factory1);
  if (wanted == "CreateDXGIFactory2") return reinterpret_cast<void*>(create_factory2);
  return reinterpret_cast<void*>(real_dxgi_export(name));
}

// For the hook, which has caught a call to the export `name` of another DLL.
extern "C" Word FrameproofServeCaughtCall(const char* name, AnyFunction original, Word a, Word b,
                                          Word c, Word d) {
  const CaughtCall caught(name, original);
  const auto ours = as_function<AnyFunction>(
      caught.name == "D3D12CreateDevice"   ? reinterpret_cast<void*>(standin_D3D12CreateDevice)
      : caught.name == "D3D12GetInterface" ? reinterpret_cast<void*>(standin_D3D12GetInterface)
      : caught.name == "D3D12EnableExperimentalFeatures"
          ? reinterpret_cast<void*>(standin_D3D12EnableExperimentalFeatures)
          : FrameproofFindDxgiExport(name));
  return ours(a, b, c, d, 0, 0, 0, 0, 0, 0);
}

// For the hook too, which guards the vendors' libraries while no stand-in is loaded yet.
extern "C" bool FrameproofKeepsFromVendors(void* object) {
  if (vendors_take_wrappers || intercept::real_if_face(object) == object) return false;
  static std::once_flag first_refusal;
  std::call_once(first_refusal, [] {
    log_line(
        "NVAPI or AGS was given a Direct3D 12 object. The program is told that it lacks support.");
  });
  return true;
}

extern "C" BOOL WINAPI DllMain(HINSTANCE, DWORD reason, void*) {
  if (reason == DLL_PROCESS_ATTACH) guard_vendors(FrameproofKeepsFromVendors);
  return TRUE;
}

// By this the hook knows a stand-in.
extern "C" void FrameproofStandin() {}

// For include/frameproof.h.
extern "C" int FrameproofBeginCapture() { return start_recorder() && record::begin_capture(); }
extern "C" int FrameproofEndCapture() { return start_recorder() && record::end_capture(); }

}  // namespace fp::standin
