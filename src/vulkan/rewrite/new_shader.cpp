#include "vulkan/rewrite/new_shader.h"

#include "base/files.h"
#include "rules/rule_files.h"
#include "vulkan/shader/binary.h"

namespace fp::vk::editing {
namespace {

std::vector<NewShader> entry_points_of(const CodePtr& code) {
  return spirv::reading([&] {
    const spirv::Binary binary(code->bytes);
    std::vector<NewShader> all;
    for (const spirv::Instruction& each : binary.globals()) {
      if (each.op != spv::Op::OpEntryPoint) continue;
      all.push_back({.stage = spirv::stage_of(each.as<spv::ExecutionModel>(0)),
                     .entry = std::string(spirv::string_in(each.from(2))),
                     .code = code});
    }
    return all;
  });
}

const VkPipelineLayoutCreateInfo* layout_info(const Pipeline& pipeline) {
  const Object* const layout = object_of(pipeline.given.layout);
  return layout ? layout->as<VkPipelineLayoutCreateInfo>() : nullptr;
}

bool is_visible(const DeclaredBinding& declared, Stage stage, const Pipeline& pipeline) {
  const auto* const whole = layout_info(pipeline);
  if (!whole || declared.set >= whole->setLayoutCount) return false;
  const Object* const set = object_of(whole->pSetLayouts[declared.set]);
  if (!set) return false;
  const auto& info = *set->as<VkDescriptorSetLayoutCreateInfo>();
  return std::ranges::any_of(items(info.pBindings, info.bindingCount), [&](const auto& each) {
    return each.binding == declared.binding && (each.stageFlags & bit_of_stage(stage)) != 0;
  });
}

bool reaches_as_much(const DeclaredBinding& own, const DeclaredBinding& wanted) {
  const auto is_reached = [&](uint32_t element) {
    return element < own.count &&
           (own.elements.empty() || std::ranges::contains(own.elements, element));
  };
  const bool has_elements =
      wanted.elements.empty()
          ? wanted.count == 1 ? is_reached(0) : own.elements.empty() && wanted.count <= own.count
          : std::ranges::all_of(wanted.elements, is_reached);
  return own.set == wanted.set && own.binding == wanted.binding && has_elements;
}

// A combined image can be declared as its two parts.
bool is_alike(DeclaredKind own, DeclaredKind wanted) {
  return own == wanted ||
         (own == DeclaredKind::CombinedImage &&
          (wanted == DeclaredKind::Sampler || wanted == DeclaredKind::SampledImage));
}

void require_binding(const DeclaredBinding& wanted, Stage stage, const Pipeline& pipeline,
                     std::string_view unreached) {
  const auto refuse = [&](std::string_view why) {
    bad_input("the shader uses binding {} of set {}, {}", wanted.binding, wanted.set, why);
  };
  if (!is_visible(wanted, stage, pipeline))
    refuse(text("which the pipeline's layout lacks for a {}", stage_words(stage)));
  for (const auto& shader : pipeline.shaders) {
    for (const DeclaredBinding& own : shader->info.bindings) {
      if (!reaches_as_much(own, wanted)) continue;
      if (!is_alike(own.kind, wanted.kind)) refuse("as another type than the program's shaders do");
      return;
    }
  }
  refuse(text("which {}", unreached));
}

}  // namespace

NewShader load_shader(const edit::Rule& rule, const std::string& bytes) {
  const std::filesystem::path path = edit::shader_path(rule);
  const ByteView module = bytes_of_text(bytes);
  if (bytes.contains("frameproof.hlsli")) bad_input("a shader of Vulkan cannot print");
  if (module.size() < kWord || ByteReader(module).get<uint32_t>() != spv::MagicNumber) {
    bad_input(
        "{} is not SPIR-V, which Vulkan needs; compile it first, as with `glslang -V` or "
        "`dxc -spirv`",
        path.string());
  }
  const auto& wanted = rule.replacement;
  std::vector<NewShader> all = entry_points_of(
      std::make_shared<Code>(hash_bytes(module), Bytes(module.begin(), module.end())));
  const bool takes_any_name = all.size() == 1 && wanted.entry == edit::Replacement{}.entry;
  std::erase_if(
      all, [&](const NewShader& each) { return !takes_any_name && each.entry != wanted.entry; });
  if (all.empty())
    bad_input("{} has no entry point {}; name one with entry=", path.string(), wanted.entry);
  const Stage first = all[0].stage;
  std::erase_if(all, [&](const NewShader& each) {
    return each.stage == Stage::Library || each.stage != wanted.stage.value_or(each.stage);
  });
  if (all.empty()) bad_input("{} is compiled as {}", path.string(), stage_name(first));
  if (all.size() > 1)
    bad_input("it needs stage=, since several stages of {} are called {}", path.string(),
              wanted.entry);
  return all[0];
}

void require_reached(const Shader& shader, const Action& action, std::string_view unreached) {
  if (!shader.problem.empty()) bad_input("{}", shader.problem);
  const Pipeline& pipeline = *action.pipeline();
  const EntryInfo& info = shader.info;
  for (const DeclaredBinding& each : info.bindings)
    require_binding(each, shader.stage, pipeline, unreached);
  const auto holds_constants = [&](const VkPushConstantRange& range) {
    return (range.stageFlags & bit_of_stage(shader.stage)) != 0 &&
           uint64_t{range.offset} + range.size >= info.push_bytes;
  };
  if (info.push_bytes > 0 && std::ranges::none_of(push_ranges(pipeline), holds_constants))
    bad_input("the pipeline's layout lacks the shader's {} bytes of push constants",
              info.push_bytes);
  const auto follows_addresses = [](const Shader& each) {
    return each.info.reads_addresses || each.info.writes_addresses;
  };
  if (follows_addresses(shader) && std::ranges::none_of(pipeline.shaders, [&](const auto& own) {
        return follows_addresses(*own);
      }))
    bad_input("the shader follows addresses, whose buffers {}", unreached);
  if (shader.stage != Stage::Vertex) return;
  uint32_t unfed = info.input_locations;
  for (const auto& each : action.state.vertex_input().attributes) {
    // One of three or four doubles takes two locations.
    const uint32_t locations = facts_of(each.format).block_bytes > 4 * kWord ? 3 : 1;
    if (each.location < 32) unfed &= ~(locations << each.location);
  }
  if (unfed != 0)
    bad_input("the shader reads location {}, which no vertex attribute has",
              std::countr_zero(unfed));
}

VkShaderStageFlagBits bit_of_stage(Stage stage) {
  constexpr std::array kBits{VK_SHADER_STAGE_VERTEX_BIT,
                             VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
                             VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
                             VK_SHADER_STAGE_GEOMETRY_BIT,
                             VK_SHADER_STAGE_FRAGMENT_BIT,
                             VK_SHADER_STAGE_COMPUTE_BIT,
                             VK_SHADER_STAGE_TASK_BIT_EXT,
                             VK_SHADER_STAGE_MESH_BIT_EXT,
                             VK_SHADER_STAGE_RAYGEN_BIT_KHR};
  return kBits.at(std::to_underlying(stage));
}

std::span<const VkPushConstantRange> push_ranges(const Pipeline& pipeline) {
  const auto* const info = layout_info(pipeline);
  return info ? items(info->pPushConstantRanges, info->pushConstantRangeCount)
              : std::span<const VkPushConstantRange>();
}

}  // namespace fp::vk::editing
