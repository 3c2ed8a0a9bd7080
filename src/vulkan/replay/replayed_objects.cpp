#include "vulkan/replay/replayed_objects.h"

#include "base/error.h"
#include "vulkan/interpret/resources.h"
#include "vulkan/player/described_objects.h"

namespace fp::vk {
namespace {

bool outlasts_a_run(VkObjectType type) {
  constexpr std::array kTypes{VK_OBJECT_TYPE_PIPELINE,     VK_OBJECT_TYPE_PIPELINE_LAYOUT,
                              VK_OBJECT_TYPE_RENDER_PASS,  VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT,
                              VK_OBJECT_TYPE_SAMPLER,      VK_OBJECT_TYPE_SAMPLER_YCBCR_CONVERSION,
                              VK_OBJECT_TYPE_SHADER_MODULE};
  return std::ranges::contains(kTypes, type);
}

class RealNeeds : public NeedsTranslator {
 public:
  RealNeeds(const Object& owner, const Gpu& gpu) : NeedsTranslator(owner), gpu_(gpu) {}

 private:
  uint64_t handle_for(const Object& needed) override { return needed.handle; }
  VkImageLayout layout(VkImageLayout stored) override { return gpu_.real_layout(stored); }

  const Gpu& gpu_;
};

template <class Struct>
Struct* changeable_in(const void* chain) {
  return const_cast<Struct*>(find_in<Struct>(chain));
}

// What replayed_image() adds to an image, its views have too, and a framebuffer must say so.
VkImageUsageFlags replayed_usage(VkImageUsageFlags usage) {
  return replayed_image({.usage = usage}).usage;
}

void leave_out(VkStructureType tag, VkBaseOutStructure* info) {
  for (; info->pNext; info = info->pNext) {
    if (info->pNext->sType == tag) return void(info->pNext = info->pNext->pNext);
  }
}

}  // namespace

void ReplayedObjects::make(Object& object) {
  const bool lasts = outlasts_a_run(object.type);
  Made& made = (lasts ? lasting_ : made_)[object.id];
  if (!lasts || made.encoded != object.encoded) {
    api::Arena arena;
    RealNeeds translator(object, gpu_);
    made = make_real(object, api::decode_info(object.encoded, arena, translator));
    if (lasts) made.encoded = object.encoded;
  }
  object.handle = made.handle;
  if (object.is_buffer()) made.memory = memory_.bind_buffer(object);
  if (object.type == VK_OBJECT_TYPE_IMAGE) made.memory = memory_.bind_image(object);
}

ReplayedObjects::Made ReplayedObjects::make_real(const Object& object, VkBaseOutStructure* any) {
  const Functions& vk = gpu_.functions;
  const std::string what = text("make object {}", object.id);
  const auto make = [&]<class Info, class Handle>(
                        VkResult(VKAPI_PTR * create)(VkDevice, const Info*,
                                                     const VkAllocationCallbacks*, Handle*),
                        auto destroy) {
    Owned<Handle> owned = gpu_.make(create, destroy, *reinterpret_cast<const Info*>(any), what);
    return Made{.handle = bits_of(owned.get()), .object = std::move(owned)};
  };
  switch (any->sType) {
    case kTagOf<VkImageCreateInfo>:
      *reinterpret_cast<VkImageCreateInfo*>(any) =
          replayed_image(*reinterpret_cast<VkImageCreateInfo*>(any));
      if (auto* stencil = changeable_in<VkImageStencilUsageCreateInfo>(any))
        stencil->stencilUsage = replayed_usage(stencil->stencilUsage);
      return make(vk.CreateImage, vk.DestroyImage);
    case kTagOf<VkImageViewCreateInfo>:
      if (auto* own = changeable_in<VkImageViewUsageCreateInfo>(any))
        own->usage = replayed_usage(own->usage);
      return make(vk.CreateImageView, vk.DestroyImageView);
    case kTagOf<VkFramebufferCreateInfo>:
      if (const auto* all = find_in<VkFramebufferAttachmentsCreateInfo>(any)) {
        for (auto& each : changeable(all->pAttachmentImageInfos, all->attachmentImageInfoCount)) {
          const VkImageCreateInfo image =
              replayed_image({.flags = each.flags, .usage = each.usage});
          std::tie(each.flags, each.usage) = std::pair(image.flags, image.usage);
        }
      }
      return make(vk.CreateFramebuffer, vk.DestroyFramebuffer);
    case kTagOf<VkBufferCreateInfo>:
      return make_buffer(object, *reinterpret_cast<VkBufferCreateInfo*>(any));
    case kTagOf<VkDescriptorSetAllocateInfo>:
      return make_set(object, *reinterpret_cast<VkDescriptorSetAllocateInfo*>(any));
    default: {
      std::shared_ptr<void> owned = make_as_described(gpu_, *any, what);
      return {.handle = bits_of(owned.get()), .object = std::move(owned)};
    }
  }
}

ReplayedObjects::Made ReplayedObjects::make_buffer(const Object& buffer, VkBufferCreateInfo& info) {
  constexpr VkFlags kCopies = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  const VkFlags64 dropped = device_.has_addresses() ? 0 : VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  leave_out(kTagOf<VkBufferOpaqueCaptureAddressCreateInfo>,
            reinterpret_cast<VkBaseOutStructure*>(&info));
  const VkBufferOpaqueCaptureAddressCreateInfo address{
      .sType = kTagOf<decltype(address)>,
      .pNext = info.pNext,
      .opaqueCaptureAddress = buffer.opaque_address};
  if (auto* newer = changeable_in<VkBufferUsageFlags2CreateInfo>(info.pNext))
    newer->usage = (newer->usage | kCopies) & ~dropped;
  info.usage = (info.usage | kCopies) & ~dropped;
  info.sharingMode = VK_SHARING_MODE_EXCLUSIVE;
  info.flags = memory_.keeps_address(buffer)
                   ? VkFlags{VK_BUFFER_CREATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT}
                   : 0;
  if (info.flags != 0) info.pNext = &address;
  Owned<VkBuffer> owned = FP_MAKE(gpu_, Buffer, info, text("make buffer {}", buffer.id));
  return {.handle = bits_of(owned.get()), .object = std::move(owned)};
}

ReplayedObjects::Made ReplayedObjects::make_set(const Object& set,
                                                VkDescriptorSetAllocateInfo& info) {
  constexpr uint32_t kSlotsOfAPool = 4096, kMostSetsOfAPool = 256, kMostPlanes = 3;
  const Object* const layout = layout_of_set(set);
  if (!layout) bad_input("the capture is damaged: set {} has no layout", set.id);
  const SetLayout& facts = layout->facts<SetLayout>();
  const uint32_t slots = slots_in_set(set);
  SetPool own;
  SetPool& pool = slots == facts.slots ? pools_[layout->id] : own;
  if (pool.left == 0) {
    pool.left =
        &pool == &own ? 1 : std::clamp(kSlotsOfAPool / std::max(slots, 1U), 1U, kMostSetsOfAPool);
    std::map<VkDescriptorType, uint32_t> counts;
    VkDescriptorPoolInlineUniformBlockCreateInfo blocks{
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO};
    for (const SetBinding& each : facts.bindings) {
      const uint32_t count =
          each.is_inline() ? each.count : std::min(each.count, slots - std::min(slots, each.first));
      if (count > 0)
        counts[each.type] += count * pool.left * (each.samplers.empty() ? 1 : kMostPlanes);
      if (each.is_inline()) blocks.maxInlineUniformBlockBindings += pool.left;
    }
    std::vector<VkDescriptorPoolSize> sizes;
    for (const auto [type, count] : counts) sizes.push_back({type, count});
    const bool is_late = layout->as<VkDescriptorSetLayoutCreateInfo>()->flags &
                         VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT;
    const VkDescriptorPoolCreateInfo made{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .pNext = blocks.maxInlineUniformBlockBindings > 0 ? &blocks : nullptr,
        .flags = is_late ? uint32_t{VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT} : 0U,
        .maxSets = pool.left,
        .poolSizeCount = static_cast<uint32_t>(sizes.size()),
        .pPoolSizes = sizes.data()};
    pool.pool = FP_MAKE(gpu_, DescriptorPool, made, "make a descriptor pool");
  }
  --pool.left;
  info.descriptorPool = pool.pool.get();
  VkDescriptorSet made = nullptr;
  api::check(gpu_.functions.AllocateDescriptorSets(gpu_.device, &info, &made),
             "allocate a descriptor set");
  return {.handle = bits_of(made), .object = pool.pool};
}

void ReplayedObjects::write(const Object& set, const step::Descriptors& changes) {
  const SetLayout& facts = layout_of_set(set)->facts<SetLayout>();
  const bool may_be_null =
      device_.has_feature(kTagOf<VkPhysicalDeviceRobustness2FeaturesEXT>,
                          offsetof(VkPhysicalDeviceRobustness2FeaturesEXT, nullDescriptor));
  const auto real = []<class Handle>(uint64_t named, Handle& handle) {
    handle = named ? object_of(named)->real<Handle>() : nullptr;
  };
  const auto update = [&](const SetBinding& binding, VkWriteDescriptorSet one) {
    one.sType = kTagOf<VkWriteDescriptorSet>;
    one.dstSet = set.real<VkDescriptorSet>();
    one.dstBinding = binding.number;
    gpu_.functions.UpdateDescriptorSets(gpu_.device, 1, &one, 0, nullptr);
  };
  for (const step::Slot& slot : changes.slots) {
    const Descriptor& held = set.contents.slots[slot.index];
    const auto binding = std::ranges::find_if(facts.bindings, [&](const SetBinding& each) {
      return !each.is_inline() && slot.index - each.first < each.count;
    });
    const bool is_sampler = held.type == VK_DESCRIPTOR_TYPE_SAMPLER;
    const bool fits = held.type == binding->type || binding->type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT;
    if (!fits ||
        (takes_sampler(held.type) && !held.sampler && (is_sampler || binding->samplers.empty())) ||
        (!is_sampler && !held.target && !may_be_null))
      continue;
    VkDescriptorImageInfo image{.imageLayout = gpu_.real_layout(held.layout)};
    VkDescriptorBufferInfo buffer{.offset = held.offset, .range = held.range};
    VkBufferView texels = nullptr;
    real(held.sampler, image.sampler);
    real(held.target, image.imageView);
    real(held.target, buffer.buffer);
    real(held.target, texels);
    update(*binding, {.dstArrayElement = slot.index - binding->first,
                      .descriptorCount = 1,
                      .descriptorType = held.type,
                      .pImageInfo = &image,
                      .pBufferInfo = &buffer,
                      .pTexelBufferView = &texels});
  }
  for (const SetBinding& binding : facts.bindings) {
    const ByteView bytes = changes.bytes.empty() ? ByteView() : set.contents.bytes_of(binding);
    if (bytes.empty()) continue;
    const VkWriteDescriptorSetInlineUniformBlock block{
        .sType = kTagOf<decltype(block)>,
        .dataSize = static_cast<uint32_t>(bytes.size()),
        .pData = bytes.data()};
    update(binding,
           {.pNext = &block, .descriptorCount = block.dataSize, .descriptorType = binding.type});
  }
}

void ReplayedObjects::destroy(ObjectId id) {
  made_.erase(id);
  memory_.forget(id);
}

void ReplayedObjects::clear() {
  while (!made_.empty()) made_.erase(std::prev(made_.end()));
  pools_.clear();
  memory_.clear();
}

}  // namespace fp::vk
