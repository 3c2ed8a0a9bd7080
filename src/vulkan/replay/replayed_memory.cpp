#include "vulkan/replay/replayed_memory.h"

#include "base/error.h"

namespace fp::vk {
namespace {

constexpr uint64_t kBlockBytes = 32 * kMiB;

}  // namespace

VkImageCreateInfo replayed_image(VkImageCreateInfo info) {
  info.flags &= ~(VK_IMAGE_CREATE_SPARSE_BINDING_BIT | VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT |
                  VK_IMAGE_CREATE_SPARSE_ALIASED_BIT | VK_IMAGE_CREATE_DISJOINT_BIT |
                  VK_IMAGE_CREATE_PROTECTED_BIT | VK_IMAGE_CREATE_SPLIT_INSTANCE_BIND_REGIONS_BIT |
                  VK_IMAGE_CREATE_ALIAS_BIT);
  info.usage = (info.usage & ~VK_IMAGE_USAGE_HOST_TRANSFER_BIT) | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
               VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  info.tiling = VK_IMAGE_TILING_OPTIMAL;
  info.sharingMode = VK_SHARING_MODE_EXCLUSIVE;
  info.initialLayout = VK_IMAGE_LAYOUT_UNDEFINED;
  return info;
}

// NVIDIA's driver has an opaque address only for the memory.
bool has_lasting_address(const Object& buffer) {
  return (buffer.as<VkBufferCreateInfo>()->flags &
          VK_BUFFER_CREATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT) &&
         buffer.place.memory && (buffer.opaque_address | buffer.place.memory->opaque_address) != 0;
}

ReplayedMemory::ReplayedMemory(const ReplayDevice& device, const FrameFile& file)
    : device_(device), gpu_(device.gpu()) {
  Statement row = file.prepare(
      "SELECT id, heap, start, width FROM placements JOIN resources ON id = resource"
      " WHERE dimension = 'buffer' ORDER BY heap, start");
  std::shared_ptr<Group> group;
  for (int64_t heap = 0; row.step(); heap = row.integer(1)) {
    const uint64_t first = row.number(2);
    if (!group || heap != row.integer(1) || first >= group->end)
      group = std::make_shared<Group>(first);
    group->end = std::max(group->end, first + row.number(3));
    ++group->buffers;
    groups_[row.number<ObjectId>(0)] = group;
  }
}

ReplayedMemory::Part ReplayedMemory::allocate(const VkMemoryRequirements& needs, bool for_buffers) {
  const uint32_t type =
      gpu_.memory_type(needs.memoryTypeBits, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  const auto block = [&](uint64_t size) {
    const VkMemoryAllocateFlagsInfo flags{.sType = kTagOf<decltype(flags)>,
                                          .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    return Part{gpu_.allocate({size, 1, 1U << type}, 0, 0,
                              for_buffers && device_.has_addresses() ? &flags : nullptr),
                0, type};
  };
  if (needs.size > kBlockBytes / 4) return block(needs.size);
  Part& open = open_[{type, for_buffers}];
  if (!open.memory || align_up(open.offset, needs.alignment) + needs.size > kBlockBytes)
    open = block(kBlockBytes);
  const Part taken{open.memory, align_up(open.offset, needs.alignment), type};
  open.offset = taken.offset + needs.size;
  return taken;
}

bool ReplayedMemory::keeps_address(const Object& buffer) const {
  return device_.keeps_addresses && has_lasting_address(buffer);
}

ReplayedMemory::Part ReplayedMemory::original_memory(const Object& memory) {
  Part& part = shared_[{memory.id, UINT64_MAX}];
  if (part.memory) return part;
  const auto& original = *memory.as<VkMemoryAllocateInfo>();
  const VkMemoryOpaqueCaptureAddressAllocateInfo address{
      .sType = kTagOf<decltype(address)>, .opaqueCaptureAddress = memory.opaque_address};
  const VkMemoryAllocateFlagsInfo flags{
      .sType = kTagOf<decltype(flags)>,
      .pNext = &address,
      .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT |
               VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT};
  const VkMemoryAllocateInfo info{
      .sType = kTagOf<decltype(info)>,
      .pNext = &flags,
      .allocationSize = original.allocationSize,
      .memoryTypeIndex = original.memoryTypeIndex % gpu_.memory.memoryTypeCount};
  return part = {gpu_.make(gpu_.functions.AllocateMemory, gpu_.functions.FreeMemory, info,
                           "allocate memory at the live run's address"),
                 0, info.memoryTypeIndex};
}

ReplayedMemory::Hold ReplayedMemory::bind_buffer(const Object& buffer) {
  const Functions& vk = gpu_.functions;
  VkMemoryRequirements needs;
  vk.GetBufferMemoryRequirements(gpu_.device, buffer.real<VkBuffer>(), &needs);
  const auto found = groups_.find(buffer.id);
  Part part;
  if (keeps_address(buffer)) {
    part = original_memory(*buffer.place.memory);
    part.offset = buffer.place.offset;
  } else if (found == groups_.end() || found->second->buffers == 1 || !buffer.place.memory) {
    part = allocate(needs, true);
  } else {
    const Group& group = *found->second;
    const uint64_t base = group.first / needs.alignment * needs.alignment;
    Part& whole = shared_[{buffer.place.memory->id, group.first}];
    if (!whole.memory) {
      whole = allocate({align_up(group.end - base, needs.alignment) + needs.alignment,
                        needs.alignment, needs.memoryTypeBits},
                       true);
      whole.offset += group.first - base;
    }
    part = whole;
    part.offset += buffer.place.offset - group.first;
    if (part.offset % needs.alignment != 0 || (needs.memoryTypeBits >> part.type & 1) == 0)
      runtime_failed("buffer {} shares its bytes with another, and this device cannot place it so",
                     buffer.id);
  }
  api::check(
      vk.BindBufferMemory(gpu_.device, buffer.real<VkBuffer>(), part.memory.get(), part.offset),
      "bind a buffer");
  if (!keeps_address(buffer)) return part.memory;
  const VkBufferDeviceAddressInfo asked{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                        .buffer = buffer.real<VkBuffer>()};
  if (vk.GetBufferDeviceAddress(gpu_.device, &asked) != buffer.address)
    runtime_failed("the driver did not give buffer {} the address that it had", buffer.id);
  return part.memory;
}

ReplayedMemory::Hold ReplayedMemory::bind_image(const Object& image) {
  VkMemoryRequirements needs;
  gpu_.functions.GetImageMemoryRequirements(gpu_.device, image.real<VkImage>(), &needs);
  const Part part = allocate(needs, false);
  api::check(gpu_.functions.BindImageMemory(gpu_.device, image.real<VkImage>(), part.memory.get(),
                                            part.offset),
             "bind an image");
  return part.memory;
}

void ReplayedMemory::forget(ObjectId memory) {
  shared_.erase(shared_.lower_bound({memory, 0}), shared_.upper_bound({memory, UINT64_MAX}));
}

void ReplayedMemory::clear() {
  shared_.clear();
  open_.clear();
}

}  // namespace fp::vk
