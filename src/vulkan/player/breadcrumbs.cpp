#include "vulkan/player/breadcrumbs.h"

#include "vulkan/player/transitions.h"

namespace fp::vk {
namespace {

constexpr uint32_t kMostFaultRecords = 16;

std::string_view fault_words(VkDeviceFaultAddressTypeEXT type) {
  switch (type) {
    case VK_DEVICE_FAULT_ADDRESS_TYPE_READ_INVALID_EXT: return "an invalid read";
    case VK_DEVICE_FAULT_ADDRESS_TYPE_WRITE_INVALID_EXT: return "an invalid write";
    case VK_DEVICE_FAULT_ADDRESS_TYPE_EXECUTE_INVALID_EXT: return "an invalid jump";
    case VK_DEVICE_FAULT_ADDRESS_TYPE_INSTRUCTION_POINTER_FAULT_EXT:
      return "a faulting instruction";
    default: return "an instruction";
  }
}

}  // namespace

Breadcrumbs::Breadcrumbs(Staged word) : word_(std::move(word)) {
  std::ranges::fill(word_.bytes(), 0);
}

void Breadcrumbs::mark(const Gpu& gpu, VkCommandBuffer list, const Action& action) const {
  const Functions& vk = gpu.functions;
  const VkBuffer buffer = word_.block->buffer.get();
  if (!action.pass() || action.ends_pass) {
    full_barrier(gpu, list);
    vk.CmdFillBuffer(list, buffer, word_.offset, kWord, action.number + 1);
    full_barrier(gpu, list);
  } else if (vk.CmdWriteBufferMarkerAMD && !action.state.scope.is_suspended) {
    vk.CmdWriteBufferMarkerAMD(list, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, buffer, word_.offset,
                               action.number + 1);
  }
}

uint32_t Breadcrumbs::finished_calls() const {
  return *reinterpret_cast<const volatile uint32_t*>(word_.bytes().data());
}

std::shared_ptr<Breadcrumbs> BreadcrumbPool::take() {
  constexpr uint64_t kBlockBytes = 65536;
  if (rest_.size == 0)
    rest_ = {.block = std::make_shared<MappedBuffer>(gpu_, kBlockBytes), .size = kBlockBytes};
  rest_.size -= kWord;
  return std::make_shared<Breadcrumbs>(Staged{rest_.block, rest_.size, kWord});
}

StallCause cause_of_loss(const Gpu& gpu) {
  StallCause found{"the device was lost: VK_ERROR_DEVICE_LOST"};
  if (!gpu.functions.GetDeviceFaultInfoEXT) return found;
  std::array<VkDeviceFaultAddressInfoEXT, kMostFaultRecords> addresses{};
  std::array<VkDeviceFaultVendorInfoEXT, kMostFaultRecords> remarks{};
  VkDeviceFaultCountsEXT counts{.sType = VK_STRUCTURE_TYPE_DEVICE_FAULT_COUNTS_EXT,
                                .addressInfoCount = kMostFaultRecords,
                                .vendorInfoCount = kMostFaultRecords};
  VkDeviceFaultInfoEXT info{.sType = VK_STRUCTURE_TYPE_DEVICE_FAULT_INFO_EXT,
                            .pAddressInfos = addresses.data(),
                            .pVendorInfos = remarks.data()};
  if (gpu.functions.GetDeviceFaultInfoEXT(gpu.device, &counts, &info) < 0) return found;
  std::vector<std::string> said;
  if (info.description[0]) said.emplace_back(info.description);
  for (const auto& each : addresses | std::views::take(counts.addressInfoCount)) {
    if (each.addressType != VK_DEVICE_FAULT_ADDRESS_TYPE_NONE_EXT)
      said.push_back(text("{} at {:#x}", fault_words(each.addressType), each.reportedAddress));
  }
  for (const auto& each : remarks | std::views::take(counts.vendorInfoCount))
    said.push_back(text("{} ({:#x})", +each.description, each.vendorFaultCode));
  if (!said.empty()) found.detail = "VK_EXT_device_fault: " + joined(said, "; ");
  return found;
}

}  // namespace fp::vk
