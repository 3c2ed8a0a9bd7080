#include "vulkan/interpret/object.h"

namespace fp::vk {

const VkBaseOutStructure* Object::any_info() const {
  if (info_ || encoded.empty()) return info_;
  arena_ = std::make_unique<api::Arena>(2 * encoded.size());
  NeedsTranslator translator(*this);
  return info_ = api::decode_info(encoded, *arena_, translator);
}

bool Object::is_usable() const {
  return alive &&
         (place.memory ? place.memory->alive.load() : traits & kOfSwapChain || is_sparse());
}

bool Object::is_sparse() const {
  const auto* const buffer = as<VkBufferCreateInfo>();
  const auto* const image = as<VkImageCreateInfo>();
  return buffer ? buffer->flags & VK_BUFFER_CREATE_SPARSE_BINDING_BIT
                : image && image->flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT;
}

VkObjectType type_made_by(VkStructureType tag) {
  switch (tag) {
    case kTagOf<VkBufferCreateInfo>: return VK_OBJECT_TYPE_BUFFER;
    case kTagOf<VkBufferViewCreateInfo>: return VK_OBJECT_TYPE_BUFFER_VIEW;
    case kTagOf<VkComputePipelineCreateInfo>:
    case kTagOf<VkGraphicsPipelineCreateInfo>: return VK_OBJECT_TYPE_PIPELINE;
    case kTagOf<VkDescriptorSetAllocateInfo>: return VK_OBJECT_TYPE_DESCRIPTOR_SET;
    case kTagOf<VkDescriptorSetLayoutCreateInfo>: return VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT;
    case kTagOf<VkDeviceCreateInfo>: return VK_OBJECT_TYPE_DEVICE;
    case kTagOf<VkDeviceQueueInfo2>: return VK_OBJECT_TYPE_QUEUE;
    case kTagOf<VkFramebufferCreateInfo>: return VK_OBJECT_TYPE_FRAMEBUFFER;
    case kTagOf<VkImageCreateInfo>: return VK_OBJECT_TYPE_IMAGE;
    case kTagOf<VkImageViewCreateInfo>: return VK_OBJECT_TYPE_IMAGE_VIEW;
    case kTagOf<VkMemoryAllocateInfo>: return VK_OBJECT_TYPE_DEVICE_MEMORY;
    case kTagOf<VkPipelineLayoutCreateInfo>: return VK_OBJECT_TYPE_PIPELINE_LAYOUT;
    case kTagOf<VkQueryPoolCreateInfo>: return VK_OBJECT_TYPE_QUERY_POOL;
    case kTagOf<VkRenderPassCreateInfo>:
    case kTagOf<VkRenderPassCreateInfo2>: return VK_OBJECT_TYPE_RENDER_PASS;
    case kTagOf<VkSamplerCreateInfo>: return VK_OBJECT_TYPE_SAMPLER;
    case kTagOf<VkSamplerYcbcrConversionCreateInfo>: return VK_OBJECT_TYPE_SAMPLER_YCBCR_CONVERSION;
    case kTagOf<VkShaderModuleCreateInfo>: return VK_OBJECT_TYPE_SHADER_MODULE;
    default: return VK_OBJECT_TYPE_UNKNOWN;
  }
}

uint64_t NeedsTranslator::handle(VkObjectType type, uint64_t stored) {
  for (const ObjectPtr& needed : owner_.needs) {
    if (needed->id == ObjectId{stored} && needed->type == type) return handle_for(*needed);
  }
  return 0;
}

ByteView NeedsTranslator::code(Hash hash) {
  for (const CodePtr& each : owner_.codes) {
    if (each->hash == hash) return each->bytes;
  }
  return {};
}

}  // namespace fp::vk
