// Devices and their queues.
#include "launch/shared_progress.h"
#include "vulkan/intercept/chain_edit.h"
#include "vulkan/intercept/hooks.h"
#include "vulkan/intercept/loader_chain.h"
#include "vulkan/record/update_log.h"

namespace fp::vk::hook {
namespace {

// The program's device, with what the tool needs of it too.
class DeviceRequest {
 public:
  DeviceRequest(const LiveInstance& instance, VkPhysicalDevice adapter,
                const VkDeviceCreateInfo& given)
      : info(given),
        next_(instance.functions),
        adapter_(adapter),
        offered_(next_.extensions_of(adapter)),
        extensions_(given.ppEnabledExtensionNames,
                    given.ppEnabledExtensionNames + given.enabledExtensionCount) {
    add_features(session().settings);
    if (!next_.GetPhysicalDeviceFeatures2) return;
    keep_addresses<VkPhysicalDeviceVulkan12Features>();
    keep_addresses<VkPhysicalDeviceBufferDeviceAddressFeatures>();
    if (!session().settings.breadcrumbs) return;
    add_extension(VK_AMD_BUFFER_MARKER_EXTENSION_NAME);
    if (add_extension(VK_EXT_DEVICE_FAULT_EXTENSION_NAME) &&
        supported<VkPhysicalDeviceFaultFeaturesEXT>().deviceFault) {
      if (auto* fault = edit_.own_or_add<VkPhysicalDeviceFaultFeaturesEXT>(info.pNext))
        fault->deviceFault = VK_TRUE;
    }
  }

  // Null if there is none.
  const char* hidden_extension() const {
    const auto is_hidden = [&](const char* name) { return is_offered(name) && !is_handled(name); };
    const auto found = std::ranges::find_if(extensions_, is_hidden);
    return found == extensions_.end() ? nullptr : *found;
  }

  VkDeviceCreateInfo info;
  bool keeps_addresses = false;
  VkPhysicalDeviceFeatures features{};

 private:
  bool is_offered(std::string_view name) const {
    return std::ranges::any_of(offered_,
                               [&](const auto& each) { return each.extensionName == name; });
  }

  template <class Features>
  Features supported() const {
    Features features{kTagOf<Features>};
    VkPhysicalDeviceFeatures2 all{kTagOf<VkPhysicalDeviceFeatures2>, &features};
    next_.GetPhysicalDeviceFeatures2(adapter_, &all);
    return features;
  }

  template <class Features>
  void keep_addresses() {
    const auto* const asked = find_in<Features>(info.pNext);
    if (!asked || !asked->bufferDeviceAddress ||
        !supported<Features>().bufferDeviceAddressCaptureReplay)
      return;
    auto* const own = edit_.own<Features>(info.pNext);
    if (own) own->bufferDeviceAddressCaptureReplay = VK_TRUE;
    keeps_addresses |= own != nullptr;
  }

  // A rule that needs one may be written long after the device is made.
  void add_features(const CaptureSettings& settings) {
    const auto* const chained = find_in<VkPhysicalDeviceFeatures2>(info.pNext);
    if (chained) features = chained->features;
    if (info.pEnabledFeatures) features = *info.pEnabledFeatures;
    if (settings.rules.empty() && settings.profile.empty()) return;
    auto* const own = chained ? edit_.own<VkPhysicalDeviceFeatures2>(info.pNext) : nullptr;
    if (chained && !own) return;
    VkPhysicalDeviceFeatures offered{};
    next_.GetPhysicalDeviceFeatures(adapter_, &offered);
    if (!settings.profile.empty())
      features.pipelineStatisticsQuery |= offered.pipelineStatisticsQuery;
    if (!settings.rules.empty()) {
      features.fillModeNonSolid |= offered.fillModeNonSolid;
      features.depthClamp |= offered.depthClamp;
      features.independentBlend |= offered.independentBlend;
    }
    if (own) own->features = features;
    if (!own) info.pEnabledFeatures = &features;
  }

  bool add_extension(const char* name) {
    if (!is_offered(name)) return false;
    if (!std::ranges::contains(extensions_, std::string_view(name))) extensions_.push_back(name);
    info.ppEnabledExtensionNames = extensions_.data();
    info.enabledExtensionCount = extensions_.size();
    return true;
  }

  const api::InstanceFunctions& next_;
  VkPhysicalDevice adapter_;
  std::vector<VkExtensionProperties> offered_;
  std::vector<const char*> extensions_;
  ChainEdit edit_;
};

void follow_queue(LiveDevice& device, const VkDeviceQueueInfo2& info, VkQueue handle) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (!handle || device.queues.find(bits_of(handle))) return;
  const VkQueueFamilyProperties family =
      api::listed<VkQueueFamilyProperties>(
          std::bind_front(device.gpu.instance.GetPhysicalDeviceQueueFamilyProperties,
                          device.gpu.adapter))
          .at(info.queueFamilyIndex);
  const auto queue = std::make_shared<LiveQueue>();
  queue->handle = handle;
  queue->family = info.queueFamilyIndex;
  queue->device = &device;
  queue->timestamp_bits = family.timestampValidBits;
  queue->object = device.registry.describe(VK_OBJECT_TYPE_QUEUE, &info);
  queue->traits = queue->object->traits = traits_of_queue(family.queueFlags);
  device.registry.add(bits_of(handle), queue->object);
  device.queues.add(bits_of(handle), queue);
}

VKAPI_ATTR void VKAPI_CALL GetDeviceQueue(VkDevice handle, uint32_t family, uint32_t index,
                                          VkQueue* out) {
  LiveDevice& device = device_of(handle);
  device.gpu.functions.GetDeviceQueue(handle, family, index, out);
  follow_queue(
      device,
      {.sType = kTagOf<VkDeviceQueueInfo2>, .queueFamilyIndex = family, .queueIndex = index}, *out);
}

VKAPI_ATTR void VKAPI_CALL GetDeviceQueue2(VkDevice handle, const VkDeviceQueueInfo2* info,
                                           VkQueue* out) {
  LiveDevice& device = device_of(handle);
  device.gpu.functions.GetDeviceQueue2(handle, info, out);
  follow_queue(device, *info, *out);
}

VKAPI_ATTR void VKAPI_CALL DestroyDevice(VkDevice handle, const VkAllocationCallbacks* allocator) {
  if (!handle) return;
  DeviceEntry& entry = *live_devices.find(table_of(handle));
  LiveDevice& device = *entry.device;
  session().forget_device(device);
  update_log.forget_device(handle);
  for (const uint64_t pool : device.command_pools.keys()) {
    for (LiveList* list : *device.command_pools.remove(pool)) {
      list->clear();
      live_lists.remove(*list);
    }
  }
  const PFN_vkDestroyDevice destroy_device = device.gpu.functions.DestroyDevice;
  entry.device.reset();
  entry.instance.reset();
  live_devices.remove(entry);
  destroy_device(handle, allocator);
}

}  // namespace

VkResult CreateDevice(VkPhysicalDevice adapter, const VkDeviceCreateInfo* given,
                      const VkAllocationCallbacks* allocator, VkDevice* made) {
  constexpr VkStructureType kTag = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
  auto* const link = loader_part<VkLayerDeviceCreateInfo>(given->pNext, kTag, VK_LAYER_LINK_INFO);
  const auto* const adopter =
      loader_part<VkLayerDeviceCreateInfo>(given->pNext, kTag, VK_LOADER_DATA_CALLBACK);
  if (!link || !adopter) return VK_ERROR_INITIALIZATION_FAILED;
  const VkLayerDeviceLink next = *link->u.pLayerInfo;
  link->u.pLayerInfo = next.pNext;
  const std::shared_ptr<LiveInstance> instance = instance_of(adapter);
  const DeviceRequest request(*instance, adapter, *given);
  const char* const hidden = request.hidden_extension();
  if (hidden) log_line(text("The program asks for {}, which is hidden from it.", hidden));
  const auto create = reinterpret_cast<PFN_vkCreateDevice>(
      next.pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice"));
  const VkResult result =
      hidden ? VK_ERROR_EXTENSION_NOT_PRESENT : create(adapter, &request.info, allocator, made);
  if (result < 0) {
    standin::note_failed_device(result);
    return result;
  }
  auto device = std::make_unique<LiveDevice>(instance->functions, adapter, *made,
                                             next.pfnNextGetDeviceProcAddr);
  device->keeps_addresses = request.keeps_addresses;
  device->features = request.features;
  device->object = device->registry.describe(VK_OBJECT_TYPE_DEVICE, &request.info);
  device->toolkit.adopt = std::bind_front(adopter->u.pfnSetDeviceLoaderData, *made);
  log_line(text("A device was made on {}.", +device->gpu.properties.deviceName));
  DeviceEntry& entry = live_devices.add(table_of(*made));
  entry.device = std::move(device);
  entry.instance = instance;
  standin::note_device();
  return result;
}

std::vector<Hook> device_hooks() {
  return {FP_HOOK(DestroyDevice), FP_HOOK(GetDeviceProcAddr), FP_HOOK(GetDeviceQueue),
          FP_HOOK(GetDeviceQueue2)};
}

}  // namespace fp::vk::hook
