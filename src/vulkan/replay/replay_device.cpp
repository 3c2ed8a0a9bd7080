#include "vulkan/replay/replay_device.h"

#include "base/error.h"
#include "vulkan/stored/step_source.h"

namespace fp::vk {
namespace {

constexpr size_t kHeaderWords = sizeof(VkBaseOutStructure) / sizeof(VkBool32);
constexpr VkStructureType kOldestFeatures = kTagOf<VkPhysicalDeviceFeatures2>;

using FeatureWords = std::map<VkStructureType, std::vector<VkBool32>>;

bool is_set_in(const FeatureWords& all, VkStructureType features, size_t offset) {
  const auto found = all.find(features);
  return found != all.end() && found->second[offset / sizeof(VkBool32)] != VK_FALSE;
}

// It starts with the oldest.
VkPhysicalDeviceFeatures2* chain_of_features(FeatureWords& all) {
  auto* const first = reinterpret_cast<VkPhysicalDeviceFeatures2*>(all.at(kOldestFeatures).data());
  *reinterpret_cast<VkBaseOutStructure*>(first) = {kOldestFeatures, nullptr};
  for (auto& [tag, words] : all) {
    if (tag == kOldestFeatures) continue;
    *reinterpret_cast<VkBaseOutStructure*>(words.data()) = {
        tag, static_cast<VkBaseOutStructure*>(first->pNext)};
    first->pNext = words.data();
  }
  return first;
}

// These are about presenting, sharing or the memory of the program's own process.
bool is_needless(std::string_view extension) {
  constexpr std::array kParts{
      "swapchain",     "present",        "external_",  "display",
      "hdr_metadata",  "full_screen",    "drm_format", "queue_family_foreign",
      "memory_report", "global_priority"};
  return std::ranges::any_of(kParts,
                             [&](std::string_view part) { return extension.contains(part); });
}

}  // namespace

ReplayDevice::ReplayDevice(const Runtime& runtime, VkPhysicalDevice adapter, const FrameFile& file,
                           bool for_breadcrumbs) {
  const api::InstanceFunctions& instance = runtime.functions;
  VkPhysicalDeviceProperties properties;
  instance.GetPhysicalDeviceProperties(adapter, &properties);
  version = std::min(properties.apiVersion, runtime.version);
  if (version < VK_API_VERSION_1_1)
    runtime_failed("a replay needs Vulkan 1.1, which {} lacks", +properties.deviceName);
  const std::vector<VkExtensionProperties> offered = instance.extensions_of(adapter);

  const VkPhysicalDeviceFaultFeaturesEXT faults{.sType = kTagOf<decltype(faults)>,
                                                .deviceFault = VK_TRUE};
  const std::array marking{VK_AMD_BUFFER_MARKER_EXTENSION_NAME, VK_EXT_DEVICE_FAULT_EXTENSION_NAME};
  // Rules and cuts may need these where the program did not.
  const VkPhysicalDeviceFeatures for_edits{.independentBlend = VK_TRUE,
                                           .multiDrawIndirect = VK_TRUE,
                                           .drawIndirectFirstInstance = VK_TRUE,
                                           .depthClamp = VK_TRUE,
                                           .fillModeNonSolid = VK_TRUE};
  take_request({.pNext = for_breadcrumbs ? &faults : nullptr,
                .enabledExtensionCount = for_breadcrumbs ? uint32_t{marking.size()} : 0,
                .ppEnabledExtensionNames = marking.data(),
                .pEnabledFeatures = &for_edits},
               offered);
  for (StoredSteps rows(file, std::to_underlying(steps::Kind::Created));
       const auto row = rows.next();) {
    const Bytes info = unpacked<step::Created>(row->bytes).info;
    if (ByteReader(info).get<uint32_t>() != kTagOf<VkDeviceCreateInfo>) continue;
    api::Arena arena;
    api::Translator plain;
    take_request(*reinterpret_cast<const VkDeviceCreateInfo*>(api::decode_info(info, arena, plain)),
                 offered);
  }
  choose_queue(instance, adapter);

  const float priority = 1;
  const VkDeviceQueueCreateInfo one_queue{.sType = kTagOf<VkDeviceQueueCreateInfo>,
                                          .queueFamilyIndex = queue.family,
                                          .queueCount = 1,
                                          .pQueuePriorities = &priority};
  std::vector<const char*> names(extensions_.size());
  std::ranges::transform(extensions_, names.begin(), &std::string::c_str);
  const VkDeviceCreateInfo info{.sType = kTagOf<VkDeviceCreateInfo>,
                                .pNext = supported_features(instance, adapter),
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &one_queue,
                                .enabledExtensionCount = static_cast<uint32_t>(names.size()),
                                .ppEnabledExtensionNames = names.data()};
  VkDevice made = nullptr;
  api::check(instance.CreateDevice(adapter, &info, nullptr, &made), "make a device");
  gpu_.emplace(instance, adapter, made, instance.GetDeviceProcAddr).is_replay = true;
  device_.reset(
      made, [destroy = gpu_->functions.DestroyDevice](VkDevice gone) { destroy(gone, nullptr); });
  gpu_->functions.GetDeviceQueue(made, queue.family, 0, &queue.handle);
  toolkit_.emplace(*gpu_);

  const RanOn here = ran_on(instance, adapter);
  keeps_addresses =
      file.meta("adapter") == here.adapter && file.meta("driver") == here.driver &&
      (has_feature(kTagOf<VkPhysicalDeviceVulkan12Features>,
                   offsetof(VkPhysicalDeviceVulkan12Features, bufferDeviceAddressCaptureReplay)) ||
       has_feature(kTagOf<VkPhysicalDeviceBufferDeviceAddressFeatures>,
                   offsetof(VkPhysicalDeviceBufferDeviceAddressFeatures,
                            bufferDeviceAddressCaptureReplay)));
}

void ReplayDevice::take_request(const VkDeviceCreateInfo& asked,
                                std::span<const VkExtensionProperties> offered) {
  for (const char* name : items(asked.ppEnabledExtensionNames, asked.enabledExtensionCount)) {
    const auto is_it = [&](const VkExtensionProperties& each) {
      return std::strcmp(each.extensionName, name) == 0;
    };
    if (name) asked_extensions_.emplace(name);
    if (name && std::ranges::any_of(offered, is_it) && !is_needless(name))
      extensions_.emplace(name);
  }
  VkPhysicalDeviceFeatures2 oldest{};
  if (asked.pEnabledFeatures) oldest.features = *asked.pEnabledFeatures;
  add_features(*api::shape_with_tag(kOldestFeatures), &oldest);
  for (const auto* each = static_cast<const VkBaseInStructure*>(asked.pNext); each;
       each = each->pNext) {
    const api::StructShape& shape = *api::shape_with_tag(each->sType);
    if (each->sType == kOldestFeatures || shape.holds_features) add_features(shape, each);
  }
}

void ReplayDevice::add_features(const api::StructShape& shape, const void* asked) {
  std::vector<VkBool32>& words = asked_features_[shape.tag];
  words.resize(shape.size / sizeof(VkBool32));
  for (size_t i = kHeaderWords; i < words.size(); ++i)
    words[i] |= static_cast<const VkBool32*>(asked)[i];
}

void* ReplayDevice::supported_features(const api::InstanceFunctions& instance,
                                       VkPhysicalDevice adapter) {
  features_ = asked_features_;
  std::erase_if(features_,
                [&](const auto& entry) { return !has(*api::shape_with_tag(entry.first)); });
  FeatureWords supported = features_;
  for (std::vector<VkBool32>& words : supported | std::views::values)
    std::ranges::fill(words, VK_FALSE);
  instance.GetPhysicalDeviceFeatures2(adapter, chain_of_features(supported));
  for (auto& [tag, words] : features_) {
    for (size_t i = kHeaderWords; i < words.size(); ++i)
      words[i] = words[i] && supported.at(tag)[i];
  }
  return chain_of_features(features_);
}

void ReplayDevice::choose_queue(const api::InstanceFunctions& instance, VkPhysicalDevice adapter) {
  const auto families = api::listed<VkQueueFamilyProperties>(
      std::bind_front(instance.GetPhysicalDeviceQueueFamilyProperties, adapter));
  const auto best = std::ranges::max_element(families, {}, [](const VkQueueFamilyProperties& each) {
    return traits_of_queue(each.queueFlags);
  });
  if (best == families.end()) runtime_failed("the adapter has no queue");
  queue.family = best - families.begin();
  queue.traits = traits_of_queue(best->queueFlags);
  timestamp_bits = best->timestampValidBits;
}

bool ReplayDevice::has_feature(VkStructureType features, size_t offset) const {
  return is_set_in(features_, features, offset);
}

bool ReplayDevice::was_asked_for(const api::Enabler& way) const {
  return way.version != 0 || asked_extensions_.contains(way.extension) ||
         is_set_in(asked_features_, way.features, way.offset);
}

bool ReplayDevice::has_addresses() const {
  return has_feature(kTagOf<VkPhysicalDeviceVulkan12Features>,
                     offsetof(VkPhysicalDeviceVulkan12Features, bufferDeviceAddress)) ||
         has_feature(kTagOf<VkPhysicalDeviceBufferDeviceAddressFeatures>,
                     offsetof(VkPhysicalDeviceBufferDeviceAddressFeatures, bufferDeviceAddress));
}

bool ReplayDevice::has(const api::StructShape& shape) const {
  return (shape.version != 0 && shape.version <= version) ||
         std::ranges::any_of(
             std::views::split(std::string_view(shape.extensions), ' '),
             [&](const auto& name) { return has_extension(std::string_view(name)); });
}

}  // namespace fp::vk
