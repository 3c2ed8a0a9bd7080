#include "vulkan/player/described_objects.h"

namespace fp::vk {
namespace {

template <class Info>
Owned<VkPipeline> described_pipeline(const Gpu& gpu, Info& info, auto create) {
  constexpr VkFlags kOfTheProgram = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT |
                                    VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT |
                                    VK_PIPELINE_CREATE_DERIVATIVE_BIT;
  info.flags &= ~kOfTheProgram;
  for (auto& newer : changeable(find_in<VkPipelineCreateFlags2CreateInfo>(info.pNext)))
    newer.flags &= ~VkFlags64{kOfTheProgram};
  VkPipeline made = nullptr;
  api::check(create(gpu.device, nullptr, 1, &info, nullptr, &made), "make a pipeline");
  return gpu.own(made, gpu.functions.DestroyPipeline);
}

}  // namespace

std::shared_ptr<void> make_as_described(const Gpu& gpu, VkBaseOutStructure& info,
                                        std::string_view what) {
  const Functions& vk = gpu.functions;
#define FP_PLAIN(Type)               \
  case kTagOf<Vk##Type##CreateInfo>: \
    return FP_MAKE(gpu, Type, reinterpret_cast<const Vk##Type##CreateInfo&>(info), what);
  switch (info.sType) {
    FP_PLAIN(BufferView)
    FP_PLAIN(DescriptorSetLayout)
    FP_PLAIN(PipelineLayout)
    FP_PLAIN(QueryPool)
    FP_PLAIN(RenderPass)
    FP_PLAIN(Sampler)
    FP_PLAIN(SamplerYcbcrConversion)
    FP_PLAIN(ShaderModule)
    case kTagOf<VkRenderPassCreateInfo2>:
      return gpu.make(vk.CreateRenderPass2, vk.DestroyRenderPass,
                      reinterpret_cast<const VkRenderPassCreateInfo2&>(info), what);
    case kTagOf<VkComputePipelineCreateInfo>:
      return described_pipeline(gpu, reinterpret_cast<VkComputePipelineCreateInfo&>(info),
                                vk.CreateComputePipelines);
    case kTagOf<VkGraphicsPipelineCreateInfo>:
      return described_pipeline(gpu, reinterpret_cast<VkGraphicsPipelineCreateInfo&>(info),
                                vk.CreateGraphicsPipelines);
    default: return nullptr;
  }
#undef FP_PLAIN
}

}  // namespace fp::vk
