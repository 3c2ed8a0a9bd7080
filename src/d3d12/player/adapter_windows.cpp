// clang-format off
#include "d3d12/api/com.h"
#include <dxgi1_4.h>
// clang-format on

#include "base/text.h"
#include "d3d12/player/adapter.h"
#include "d3d12/player/vulkan_device.h"

namespace fp {
namespace {

template <class Function>
Function exported_by(HMODULE library, const char* name) {
  return library
             ? reinterpret_cast<Function>(reinterpret_cast<void*>(GetProcAddress(library, name)))
             : nullptr;
}

auto wine_version_function() {
  return exported_by<const char* (*)()>(GetModuleHandleW(L"ntdll.dll"), "wine_get_version");
}

HMODULE library_at(const void* address) {
  HMODULE library = nullptr;
  GetModuleHandleExW(
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
      static_cast<const wchar_t*>(address), &library);
  return library;
}

const void* const* vtable_of(IUnknown* object) {
  return *reinterpret_cast<const void* const**>(object);
}

// Wine's runtime is vkd3d, inside the DLL that holds the device's vtable.
VulkanHandles vkd3d_handles(IUnknown* device) {
  const HMODULE library = library_at(static_cast<const void*>(vtable_of(device)));
  const auto owner = exported_by<void* (*)(IUnknown*)>(library, "vkd3d_instance_from_device");
  const auto instance =
      exported_by<VkInstance (*)(void*)>(library, "vkd3d_instance_get_vk_instance");
  const auto physical =
      exported_by<VkPhysicalDevice (*)(IUnknown*)>(library, "vkd3d_get_vk_physical_device");
  if (!owner || !instance || !physical) return {};
  return {.instance = instance(owner(device)), .physical = physical(device)};
}

// From the library that both runtimes load, in their own order.
PFN_vkGetPhysicalDeviceProperties2 properties_function(VkInstance instance) {
  HMODULE vulkan = GetModuleHandleW(L"winevulkan.dll");
  if (!vulkan) vulkan = GetModuleHandleW(L"vulkan-1.dll");
  const auto find = exported_by<PFN_vkGetInstanceProcAddr>(vulkan, "vkGetInstanceProcAddr");
  for (const char* name : {"vkGetPhysicalDeviceProperties2KHR", "vkGetPhysicalDeviceProperties2"}) {
    if (const PFN_vkVoidFunction function = find ? find(instance, name) : nullptr)
      return reinterpret_cast<PFN_vkGetPhysicalDeviceProperties2>(function);
  }
  return nullptr;
}

}  // namespace

Adapter describe_dxgi_adapter(IUnknown* adapter) {
  const auto dxgi = adapter ? query<IDXGIAdapter1>(adapter) : Com<IDXGIAdapter1>();
  DXGI_ADAPTER_DESC1 desc{};
  if (!dxgi || FAILED(dxgi->GetDesc1(&desc))) return {};
  Adapter described{to_utf8(reinterpret_cast<const char16_t*>(desc.Description)), "", desc.VendorId,
                    desc.DeviceId, (desc.Flags & DXGI_ADAPTER_FLAG_SOFTWARE) != 0};
  LARGE_INTEGER version{};
  if (SUCCEEDED(dxgi->CheckInterfaceSupport(Com<IDXGIDevice>::iid(), &version))) {
    described.driver = text("{}.{}.{}.{}", HIWORD(version.HighPart), LOWORD(version.HighPart),
                            HIWORD(version.LowPart), LOWORD(version.LowPart));
  }
  return described;
}

Adapter describe_running_adapter(IUnknown* device, IUnknown* adapter) {
  VulkanHandles vulkan = proton_handles(device);
  if (!vulkan.physical) vulkan = vkd3d_handles(device);
  const auto get_properties = vulkan.physical ? properties_function(vulkan.instance) : nullptr;
  return get_properties ? describe_vulkan_device(vulkan.physical, get_properties)
                        : describe_dxgi_adapter(adapter);
}

std::string sdk_version(IUnknown* device) {
  const auto* version =
      exported_by<const UINT*>(library_at(vtable_of(device)[0]), "D3D12SDKVersion");
  return version ? text("{}", *version) : "";
}

bool is_under_wine() { return wine_version_function() != nullptr; }

std::string system_runtime_name() {
  return is_under_wine() ? text("system (Wine {})", wine_version_function()()) : "system";
}

}  // namespace fp
