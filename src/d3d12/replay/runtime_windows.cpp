// clang-format off
#include "d3d12/replay/runtime.h"

#include <dxgi1_4.h>

// clang-format on

#include <cstdio>
#include <cstring>
#include <fstream>

#include "base/error.h"
#include "d3d12/player/removal.h"
#include "d3d12/replay/runtime_proxy.h"
#include "launch/runtime_guard.h"

#include "d3d12/player/adapter.h"

namespace fp {
namespace {

namespace fs = std::filesystem;
using Kind = RuntimePlace::Kind;

template <class Function>
Function find(HMODULE library, const char* name) {
  return reinterpret_cast<Function>(reinterpret_cast<void*>(GetProcAddress(library, name)));
}

// Compares the headers, up to the first field that a loader changes.
bool was_loaded_from(HMODULE library, const fs::path& file) {
  const size_t size = reinterpret_cast<const IMAGE_DOS_HEADER*>(library)->e_lfanew +
                      offsetof(IMAGE_NT_HEADERS64, OptionalHeader.ImageBase);
  std::string start(size, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return std::memcmp(library, start.data(), size) == 0;
}

HMODULE load_file(const fs::path& file) {
  const HMODULE library = LoadLibraryExW(fs::absolute(file).make_preferred().c_str(), nullptr,
                                         LOAD_WITH_ALTERED_SEARCH_PATH);
  // Wine prefers its own DLL of that name, and gives it the path that was asked for.
  if (library && fs::exists(file) && !was_loaded_from(library, file)) {
    runtime_failed(
        "the system loaded its own DLL in place of {}; under Wine, set "
        "WINEDLLOVERRIDES='d3d12,d3d12core,dxgi=n,b' or use the Linux frameproof, which sets it",
        file.string());
  }
  return library;
}

HMODULE load_system(const char* name) {
  const HMODULE library = LoadLibraryExA(name, nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
  if (!library)
    runtime_failed("cannot load the system's {} (Windows error {})", name, GetLastError());
  return library;
}

// These are never let go. Where Wine's DXGI runs on Vulkan, it unloads that with the last factory,
// and a device that outlives it then crashes in Release.
struct Libraries {
  HMODULE d3d12 = nullptr;  // Or the lone core.
  IDXGIFactory4* factory = nullptr;
};

Libraries load(const RuntimePlace& place) {
  const InRuntime inside("LoadLibrary");
  // Else vkd3d-proton keeps a cache in the current folder.
  if (!GetEnvironmentVariableW(L"VKD3D_SHADER_CACHE_PATH", nullptr, 0))
    SetEnvironmentVariableW(L"VKD3D_SHADER_CACHE_PATH", L"0");

  // The runtime asks for these by name, and must get the ones beside it.
  const fs::path folder = place.file.parent_path();
  HMODULE dxgi = place.file.empty() ? nullptr : load_file(folder / "dxgi.dll");
  if (!dxgi) dxgi = load_system("dxgi.dll");
  if (place.kind == Kind::Dlls) load_file(folder / "d3d12core.dll");

  Libraries loaded{place.file.empty() ? load_system("d3d12.dll") : load_file(place.file)};
  if (!loaded.d3d12)
    runtime_failed("cannot load {} (Windows error {})", place.file.string(), GetLastError());
  const auto create = find<decltype(&CreateDXGIFactory1)>(dxgi, "CreateDXGIFactory1");
  check(create ? create(IID_PPV_ARGS(&loaded.factory)) : E_NOINTERFACE, "starting DXGI");
  return loaded;
}

std::vector<Com<IUnknown>> adapters_of(IDXGIFactory4* factory, Kind kind) {
  const InRuntime inside("EnumAdapters");
  std::vector<Com<IUnknown>> all;
  Com<IUnknown> next;
  if (kind == Kind::Warp) {
    // Wine and DXVK answer with an ordinary adapter.
    if (FAILED(factory->EnumWarpAdapter(Com<IDXGIAdapter>::iid(), next.out())) ||
        !describe_dxgi_adapter(next.get()).software) {
      runtime_failed("this system has no WARP, which is a part of Windows; name another runtime");
    }
    return {next};
  }
  while (SUCCEEDED(factory->EnumAdapters(all.size(), reinterpret_cast<IDXGIAdapter**>(next.out()))))
    all.push_back(next);
  return all;
}

// Other runtimes than Microsoft's need no leave to run such shaders.
void note_refusal(HRESULT enabled) {
  if (SUCCEEDED(enabled) || is_under_wine()) return;
  std::fputs(
      "frameproof: the frame uses experimental shader models, which need Windows' developer mode\n",
      stderr);
}

// Only the system's d3d12.dll can start the Agility SDK's core.
HRESULT create_in_agility_sdk(const fs::path& file, HMODULE core, IUnknown* adapter,
                              DeviceOptions options, void** device) {
  constexpr CLSID kSdkConfiguration{
      0x7cda6aca, 0xa03e, 0x49c8, {0x94, 0x58, 0x03, 0x34, 0xd2, 0x0e, 0x07, 0xce}};
  const auto* const version = find<const UINT*>(core, "D3D12SDKVersion");
  if (!version) bad_input("{} is neither the Agility SDK's nor vkd3d-proton's", file.string());
  const HMODULE system = load_system("d3d12.dll");
  const auto get = find<PFN_D3D12_GET_INTERFACE>(system, "D3D12GetInterface");
  Com<ID3D12SDKConfiguration1> configuration;
  if (!get || FAILED(get(kSdkConfiguration, configuration.iid(), configuration.out()))) {
    runtime_failed(
        "this system's d3d12.dll cannot load an Agility SDK; that takes a recent Windows");
  }

  // The path is read from the executable's folder.
  std::wstring own(UNICODE_STRING_MAX_CHARS, 0);
  own.resize(GetModuleFileNameW(nullptr, own.data(), own.size()));
  fs::path folder = fs::proximate(fs::absolute(file).parent_path(), fs::path(own).parent_path());
  Com<ID3D12DeviceFactory> factory;
  check(
      configuration->CreateDeviceFactory(*version, (folder.make_preferred() / "").string().c_str(),
                                         factory.iid(), factory.out()),
      text("loading version {} of the Agility SDK", *version));
  if (options.dred) {
    switch_dred_on(find<PFN_D3D12_GET_DEBUG_INTERFACE>(system, "D3D12GetDebugInterface"));
    factory->InitializeFromGlobalState();
  }
  if (options.experimental_shaders)
    note_refusal(
        factory->EnableExperimentalFeatures(1, &kExperimentalShaderModels, nullptr, nullptr));
  const HRESULT result =
      factory->CreateDevice(adapter, D3D_FEATURE_LEVEL_11_0, Com<ID3D12Device>::iid(), device);
  const std::string running = SUCCEEDED(result) ? sdk_version(static_cast<IUnknown*>(*device)) : "";
  if (!running.empty() && running != text("{}", *version)) {
    runtime_failed("Windows ran its own Direct3D 12, of version {}, since {} is no newer: {}",
                   running, file.string(), *version);
  }
  return result;
}

HRESULT create_device(const RuntimePlace& place, HMODULE library, IUnknown* adapter,
                      DeviceOptions options, void** device) {
  const InRuntime inside("D3D12CreateDevice");
  if (place.kind == Kind::Core) {
    const HRESULT result = create_in_proton_core(
        find<PFN_D3D12_GET_INTERFACE>(library, "D3D12GetInterface"), adapter, device);
    if (result != E_NOINTERFACE) return result;
    return create_in_agility_sdk(place.file, library, adapter, options, device);
  }
  const auto create = find<PFN_D3D12_CREATE_DEVICE>(library, "D3D12CreateDevice");
  if (!create) {
    bad_input("{} is not a Direct3D 12 runtime: it has no function that makes a device",
              place.file.string());
  }
  if (options.dred)
    switch_dred_on(find<PFN_D3D12_GET_DEBUG_INTERFACE>(library, "D3D12GetDebugInterface"));
  if (options.experimental_shaders) {
    const auto enable = find<decltype(&D3D12EnableExperimentalFeatures)>(
        library, "D3D12EnableExperimentalFeatures");
    note_refusal(enable ? enable(1, &kExperimentalShaderModels, nullptr, nullptr) : E_NOINTERFACE);
  }
  return create(adapter, D3D_FEATURE_LEVEL_11_0, Com<ID3D12Device>::iid(), device);
}

// Under Wine, only a device tells what is behind an adapter.
std::vector<Adapter> described(const RuntimePlace& place, const Libraries& libraries,
                               const std::vector<Com<IUnknown>>& adapters, bool with_devices) {
  std::vector<Adapter> all;
  for (const Com<IUnknown>& adapter : adapters) {
    Com<IUnknown> device;
    if (with_devices && is_under_wine())
      create_device(place, libraries.d3d12, adapter.get(), {}, device.out());
    all.push_back(device ? describe_running_adapter(device.get(), adapter.get())
                         : describe_dxgi_adapter(adapter.get()));
  }
  return all;
}

}  // namespace

std::vector<Adapter> list_adapters(const RuntimePlace& place) {
  const Libraries libraries = load(place);
  return described(place, libraries, adapters_of(libraries.factory, place.kind), true);
}

OpenRuntime open_runtime(const RuntimePlace& place, const std::string& adapter,
                         DeviceOptions options) {
  const Libraries libraries = load(place);
  const std::vector<Com<IUnknown>> adapters = adapters_of(libraries.factory, place.kind);
  const size_t index = pick_adapter(described(place, libraries, adapters, !adapter.empty()),
                                    adapter.empty() ? "0" : adapter);
  void* device = nullptr;
  check(create_device(place, libraries.d3d12, adapters[index].get(), options, &device),
        "making a Direct3D 12 device");
  const Adapter running =
      describe_running_adapter(static_cast<IUnknown*>(device), adapters[index].get());
  const std::string sdk = sdk_version(static_cast<IUnknown*>(device));
  return {proxy_for(device, Convention::Native), running, sdk};
}

}  // namespace fp
