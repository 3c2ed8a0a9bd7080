#include "d3d12/replay/runtime.h"

#include <dlfcn.h>

#include "base/error.h"
#include "d3d12/player/vulkan_adapters.h"
#include "d3d12/replay/runtime_proxy.h"
#include "launch/runtime_guard.h"

namespace fp {
namespace {

constexpr const char* kMakingDevice = "making a Direct3D 12 device";

// What vkd3d_create_device takes. Its header cannot be read together with Microsoft's.
struct Vkd3dInstanceInfo {
  uint32_t type = 0;
  const void* next = nullptr;
  HRESULT (*signal_event)(void*) = [](void*) { return S_OK; };  // A replay polls its fences.
  void* thread_functions[2]{};
  size_t wchar_size = sizeof(WCHAR);
  void* get_instance_proc_addr = nullptr;
  const char* const* extensions = nullptr;
  uint32_t extension_count = 0;
};

struct Vkd3dDeviceInfo {
  uint32_t type = 1;
  const void* next = nullptr;
  D3D_FEATURE_LEVEL level = D3D_FEATURE_LEVEL_11_0;
  void* instance = nullptr;
  const Vkd3dInstanceInfo* instance_info = nullptr;
  void* physical_device = nullptr;
  const char* const* extensions = nullptr;
  uint32_t extension_count = 0;
  void* parent = nullptr;
  LUID luid{};
};

struct MadeDevice {
  Com<ID3D12Device> device;
  void* physical_device = nullptr;  // Null if the runtime does not tell.
};

class LoadedLibrary {
 public:
  explicit LoadedLibrary(const std::filesystem::path& file) {
    const InRuntime inside("dlopen");
    // vkd3d-proton asks for its core by name alone, which finds one that is loaded already.
    if (file.filename() == "libvkd3d-proton-d3d12.so")
      dlopen((file.parent_path() / "libvkd3d-proton-d3d12core.so").c_str(), RTLD_NOW);
    handle_ = dlopen(file.c_str(), RTLD_NOW);
    if (!handle_) runtime_failed("cannot load the runtime: {}", dlerror());
    if (!dlsym(handle_, "vkd3d_create_device") && !dlsym(handle_, "D3D12CreateDevice") &&
        !dlsym(handle_, "D3D12GetInterface")) {
      bad_input("{} is not a Direct3D 12 runtime: it has no function that makes a device",
                file.string());
    }
  }

  MadeDevice make_device() const {
    const InRuntime inside("D3D12CreateDevice");
    const IID& iid = Com<ID3D12Device>::iid();
    void* device = nullptr;
    using Vkd3dCreate = HRESULT (*)(const Vkd3dDeviceInfo*, const IID&, void**);
    if (const auto create = find<Vkd3dCreate>("vkd3d_create_device")) {
      const Vkd3dInstanceInfo instance;
      const Vkd3dDeviceInfo info{.instance_info = &instance};
      check(create(&info, iid, &device), kMakingDevice);
      const auto physical = find<void* (*)(void*)>("vkd3d_get_vk_physical_device");
      return {proxy_for(device, Convention::Microsoft), physical ? physical(device) : nullptr};
    }
    const auto create = find<PFN_D3D12_CREATE_DEVICE>("D3D12CreateDevice");
    check(create ? create(nullptr, D3D_FEATURE_LEVEL_11_0, iid, &device)
                 : create_in_proton_core(find<PFN_D3D12_GET_INTERFACE>("D3D12GetInterface"),
                                         nullptr, &device),
          kMakingDevice);
    MadeDevice made{proxy_for(device, Convention::Native)};
    made.physical_device = proton_physical_device(made.device.get());
    return made;
  }

 private:
  template <class Function>
  Function find(const char* name) const {
    return reinterpret_cast<Function>(dlsym(handle_, name));
  }

  void* handle_ = nullptr;  // Never closed: a runtime's threads may outlive its devices.
};

std::vector<Adapter> guarded_adapters() {
  const InRuntime inside("vkEnumeratePhysicalDevices");
  return vulkan_adapters();
}

}  // namespace

std::vector<Adapter> list_adapters(const RuntimePlace& place) {
  const LoadedLibrary loads(place.file);
  return guarded_adapters();
}

OpenRuntime open_runtime(const RuntimePlace& place, const std::string& adapter,
                         DeviceOptions /*options*/) {
  // Else vkd3d-proton keeps a cache in the current folder.
  setenv("VKD3D_SHADER_CACHE_PATH", "0", /*replace=*/0);
  // It would also tell of every feature that it finds.
  setenv("VKD3D_DEBUG", "err", /*replace=*/0);
  const LoadedLibrary library(place.file);
  const std::vector<Adapter> adapters = guarded_adapters();
  const Adapter* wanted = nullptr;
  if (!adapter.empty()) {
    const size_t index = pick_adapter(adapters, adapter);
    setenv("VKD3D_VULKAN_DEVICE", text("{}", index).c_str(), /*replace=*/1);
    wanted = &adapters[index];
  }

  const auto [device, physical_device] = library.make_device();
  const std::string name = physical_device ? vulkan_adapter_name(physical_device) : "";
  if (wanted && wanted->name != name) {
    runtime_failed("this runtime did not take the adapter {}, but {}", wanted->name,
                   name.empty() ? "one that it does not name" : name);
  }
  const auto used = std::ranges::find(adapters, name, &Adapter::name);
  return {device, wanted ? *wanted : used != adapters.end() ? *used : Adapter{name}};
}

}  // namespace fp
