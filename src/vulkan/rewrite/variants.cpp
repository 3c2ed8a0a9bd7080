#include "vulkan/rewrite/variants.h"

#include "vulkan/rewrite/added_calls.h"

namespace fp::vk::editing {
namespace {

// Whether this is the description in which the fragment shader stands, if there is one.
bool describes_fragments(const VkGraphicsPipelineCreateInfo& info) {
  if (const auto* parts = find_in<VkGraphicsPipelineLibraryCreateInfoEXT>(info.pNext))
    return parts->flags & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
  return info.stageCount > 0;
}

// Of its chain, only the size of subgroups holds for another shader too.
void keep_subgroup_size(VkPipelineShaderStageCreateInfo& stage) {
  const auto* const size =
      find_in<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(stage.pNext);
  for (auto& each : changeable(size)) each.pNext = nullptr;
  stage.pNext = size;
}

}  // namespace

const Object& Variants::of(const Object& pipeline, const PipelineChange& change) {
  const auto rename = [&](const Object& needed) {
    const bool is_library = needed.type == VK_OBJECT_TYPE_PIPELINE &&
                            std::ranges::contains(pipeline.facts<Pipeline>().parts, &needed);
    return is_library ? of(needed, change).id : needed.id;
  };
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  Bytes info = changed_info(pipeline, rename, [&](VkBaseOutStructure& any) {
    if (any.sType == kTagOf<VkComputePipelineCreateInfo>) {
      auto& compute = reinterpret_cast<VkComputePipelineCreateInfo&>(any);
      set_shaders(change, false, stages = {compute.stage});
      compute.stage = stages[0];
      return;
    }
    auto& part = reinterpret_cast<VkGraphicsPipelineCreateInfo&>(any);
    if (change.state) change.state->set_static(part);
    std::ranges::copy(items(part.pStages, part.stageCount), std::back_inserter(stages));
    set_shaders(change, describes_fragments(part), stages);
    part.stageCount = stages.size();
    part.pStages = stages.data();
  });
  return info == pipeline.encoded ? pipeline : made(std::move(info), pipeline);
}

void Variants::set_shaders(const PipelineChange& change, bool has_fragments,
                           std::vector<VkPipelineShaderStageCreateInfo>& stages) {
  for (const auto& [stage, shader] : change.shaders) {
    const VkShaderStageFlagBits bit = bit_of_stage(stage);
    auto own = std::ranges::find(stages, bit, &VkPipelineShaderStageCreateInfo::stage);
    if (own == stages.end() && (stage != Stage::Pixel || !has_fragments)) continue;
    if (own == stages.end())
      own = stages.insert(own, {.sType = kTagOf<VkPipelineShaderStageCreateInfo>, .stage = bit});
    keep_subgroup_size(*own);
    own->module = module_of(shader.code);
    own->pName = shader.entry.c_str();
  }
}

VkShaderModule Variants::module_of(const CodePtr& code) {
  ObjectId& id = modules_[code->hash];
  if (id == ObjectId::None) {
    const VkShaderModuleCreateInfo info{
        .sType = kTagOf<VkShaderModuleCreateInfo>,
        .codeSize = code->bytes.size(),
        .pCode = reinterpret_cast<const uint32_t*>(code->bytes.data())};
    api::Namer ids;
    id = maker_.make(api::encode_info(&info, ids), {&code, 1}, "").id;
  }
  return id_handle<VkShaderModule>(id);
}

// A pipeline keeps its name, by which `diff` lines draws up.
const Object& Variants::made(Bytes info, const Object& like) {
  const Object*& known = made_[{info, like.name}];
  if (!known) known = &maker_.make(std::move(info), like.codes, like.name);
  return *known;
}

}  // namespace fp::vk::editing
