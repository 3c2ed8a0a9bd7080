#include "vulkan/soft/shaders.h"

#include <tuple>

#include "format/packing.h"
#include "vulkan/shader/read_module.h"
#include "vulkan/soft/chains.h"

namespace fp::vk::soft {
namespace {

uint32_t required_wave_size(const Shader& shader) {
  const auto* const wanted =
      chained_to<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(shader.given);
  return wanted ? wanted->requiredSubgroupSize : 0;
}

Bytes variant_of(const Shader& shader, const Circumstances& around) {
  const Hash other = around.evaluation ? around.evaluation->code->hash : Hash{};
  const uint32_t wave_size = required_wave_size(shader);
  ByteWriter out;
  pack(out, std::tie(around.listed, around.shades_each_sample, around.lower_left_origin, other.high,
                     other.low, wave_size));
  for (const auto& [id, value] : shader.specialisation) pack(out, std::tie(id, value));
  return out.copy();
}

auto read_or_unknown(const Shader& shader, const auto& read) {
  try {
    return read(shader.code->bytes, shader.specialisation);
  } catch (const Error& error) {
    unknowable("shader {} cannot be read: {}", to_hex(shader.code->hash), error.what());
  }
}

// True if the shader did not ask for that itself.
bool shade_each_sample(ir::Module& module) {
  for (ir::Element& each : module.inputs) each.spot = ir::Spot::Sample;
  if (ir::element_for(module.inputs, ir::System::Sample)) return false;
  module.inputs.push_back({.semantic = "SampleId",
                           .system = ir::System::Sample,
                           .number = ir::Number::Uint,
                           .location = ir::kLocations - 1});
  return true;
}

std::shared_ptr<const cpu::Shader> read_shader(const Shader& shader, const Circumstances& around) {
  ir::Module module = read_or_unknown(shader, around.listed ? read_listed_module : read_module);
  if (around.evaluation)
    join_tessellation(module, read_or_unknown(*around.evaluation, read_module),
                      around.lower_left_origin);
  if (const uint32_t lanes = required_wave_size(shader)) module.wave_sizes.fill(lanes);
  const bool is_forced = around.shades_each_sample && shade_each_sample(module);
  auto made = std::make_shared<cpu::Shader>(std::move(module), shader.code->hash);
  if (is_forced &&
      made->program(0, cpu::Pace::Fast).systems[std::to_underlying(ir::System::Coverage)])
    unknowable("the CPU lacks SampleMask as an input where only the pipeline shades each sample");
  return made;
}

}  // namespace

std::shared_ptr<const cpu::Shader> Shaders::find(const Shader& shader,
                                                 const Circumstances& around) {
  if (shader.stage > Stage::Compute) unknowable("the CPU lacks task and mesh shaders in SPIR-V");
  if (!shader.problem.empty())
    unknowable("shader {} cannot be read: {}", to_hex(shader.code->hash), shader.problem);
  require_known<VkShaderModuleCreateInfo, VkPipelineShaderStageRequiredSubgroupSizeCreateInfo,
                VkPipelineRobustnessCreateInfo, VkDebugUtilsObjectNameInfoEXT>(shader.given);
  auto& known = shaders_[{shader.code->hash, variant_of(shader, around)}];
  if (!known) known = read_shader(shader, around);
  return known;
}

const Feedback& Shaders::feedback_of(const Shader& shader) {
  std::pair key(shader.code->hash, shader.specialisation);
  auto known = feedback_.find(key);
  if (known == feedback_.end())
    known = feedback_.emplace(std::move(key), read_or_unknown(shader, read_feedback)).first;
  if (!known->second.lack.empty()) unknowable("the CPU lacks {}", known->second.lack);
  return known->second;
}

}  // namespace fp::vk::soft
