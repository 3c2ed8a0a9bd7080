#include "vulkan/soft/pipelines.h"

#include "vulkan/soft/chains.h"
#include "vulkan/soft/codecs.h"

namespace fp::vk::soft {
namespace {

// The CPU has Direct3D's numbers, which are in the same order and count from 1.
template <class Ours>
Ours counted_from_one(uint32_t theirs) {
  return static_cast<Ours>(theirs + 1);
}

const ir::Element* element_named(const std::vector<ir::Element>& all, std::string_view semantic,
                                 uint32_t index, uint32_t stream = 0) {
  const auto found = std::ranges::find_if(all, [&](const ir::Element& each) {
    return each.semantic == semantic && each.index == index && each.stream == stream;
  });
  return found == all.end() ? nullptr : &*found;
}

std::vector<cpu::Attribute> attributes_of(const VertexInput& input, const ir::Module& shader) {
  std::vector<cpu::Attribute> all;
  for (const VkVertexInputAttributeDescription& each : input.attributes) {
    const ir::Element* const element =
        element_named(shader.inputs, kLocationSemantic, each.location);
    const auto binding = std::ranges::find(input.bindings, each.binding, &VertexBinding::number);
    if (!element || binding == input.bindings.end()) continue;
    const cpu::Codec* const codec = vertex_codec_of(each.format);
    if (!codec) unknowable("the CPU lacks vertices of the format {}", facts_of(each.format).name);
    all.push_back({.name = element->name(),
                   .codec = codec,
                   .slot = each.binding,
                   .offset = each.offset,
                   .location = element->location,
                   .components = element->components,
                   .instances_per_step =
                       binding->per_instance ? std::optional(binding->divisor) : std::nullopt});
  }
  for (const ir::Element& each : shader.inputs) {
    if (each.semantic == kLocationSemantic &&
        !std::ranges::contains(all, each.location, &cpu::Attribute::location))
      unknowable("its vertex shader reads location {}, which no attribute gives", each.index);
  }
  return all;
}

void add_feedback(const Feedback& feedback, const ir::Module& shader, cpu::Pipeline& pipeline) {
  std::array<uint32_t, cpu::kMostStreams> ends{};
  for (const FedWord& word : feedback.words) {
    if (word.buffer >= ends.size() || word.stream >= ends.size() || word.offset < ends[word.buffer])
      unknowable("its transform feedback has outputs that overlap, or more than {} buffers",
                 ends.size());
    if (const uint32_t gap = word.offset - std::exchange(ends[word.buffer], word.offset + kWord))
      pipeline.stream_entries.push_back({.stream = word.stream,
                                         .slot = word.buffer,
                                         .words = static_cast<uint32_t>(gap / kWord)});
    const ir::Element* const output =
        element_named(shader.outputs, word.semantic, word.index, word.stream);
    pipeline.stream_entries.push_back(
        {.stream = word.stream,
         .slot = word.buffer,
         .location = output && word.component < output->components
                         ? std::optional(output->location + word.component)
                         : std::nullopt,
         .words = 1});
  }
  for (const auto [buffer, stride] : feedback.strides) {
    if (buffer < ends.size()) pipeline.stream_strides[buffer] = stride;
  }
}

// Of the primitives that reach the rasteriser.
uint32_t corners_drawn(const cpu::Pipeline& pipeline, VkPrimitiveTopology topology) {
  if (const cpu::Shader* geometry = pipeline.shader(Stage::Geometry))
    return geometry->module.output_corners;
  if (const cpu::Shader* control = pipeline.shader(Stage::Hull)) {
    const ir::Tessellated made = control->module.tessellated;
    return made == ir::Tessellated::Points ? 1 : made == ir::Tessellated::Lines ? 2 : 3;
  }
  switch (topology) {
    case VK_PRIMITIVE_TOPOLOGY_POINT_LIST: return 1;
    case VK_PRIMITIVE_TOPOLOGY_LINE_LIST:
    case VK_PRIMITIVE_TOPOLOGY_LINE_STRIP:
    case VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY:
    case VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY: return 2;
    default: return 3;
  }
}

cpu::Rasteriser rasteriser_of(const VkPipelineRasterizationStateCreateInfo& given,
                              const ChainedState& chained, const ir::Module& last,
                              uint32_t corners) {
  const bool wireframe = given.polygonMode == VK_POLYGON_MODE_LINE;
  if (corners == 3 && given.polygonMode > VK_POLYGON_MODE_LINE)
    unknowable("the CPU lacks triangles that are drawn as points");
  if (chained.stipples && (corners == 2 || (corners == 3 && wireframe)))
    unknowable("the CPU lacks stippled lines");
  const ir::Element* const size = element_named(last.outputs, "PointSize", 0, chained.stream);
  return {.culling = counted_from_one<cpu::Culling>(given.cullMode),
          .wireframe = wireframe,
          .front_is_anticlockwise = given.frontFace == VK_FRONT_FACE_COUNTER_CLOCKWISE,
          .clips_depth = chained.clips_depth,
          .lines = chained.lines == VK_LINE_RASTERIZATION_MODE_BRESENHAM ? cpu::LineShape::Aliased
                   : chained.lines == VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH
                       ? cpu::LineShape::Antialiased
                       : cpu::LineShape::Narrow,
          .bias = given.depthBiasEnable ? cpu::DepthBias{.constant = given.depthBiasConstantFactor,
                                                         .clamp = given.depthBiasClamp,
                                                         .slope = given.depthBiasSlopeFactor}
                                        : cpu::DepthBias{},
          .depth_from_minus_one = chained.depth_from_minus_one,
          .last_provokes = chained.last_provokes,
          .line_width = corners == 2 || wireframe ? given.lineWidth : 1,
          .point_size = size ? std::optional(size->location) : std::nullopt};
}

cpu::Tests tests_of(const VkPipelineDepthStencilStateCreateInfo& given) {
  const auto face = [](const VkStencilOpState& own) {
    return cpu::StencilFace{.comparison = counted_from_one<cpu::Comparison>(own.compareOp),
                            .on_fail = counted_from_one<cpu::StencilChange>(own.failOp),
                            .on_depth_fail = counted_from_one<cpu::StencilChange>(own.depthFailOp),
                            .on_pass = counted_from_one<cpu::StencilChange>(own.passOp),
                            .read_mask = static_cast<uint8_t>(own.compareMask),
                            .write_mask = static_cast<uint8_t>(own.writeMask)};
  };
  return {.tests_depth = given.depthTestEnable != VK_FALSE,
          .writes_depth = given.depthWriteEnable != VK_FALSE,
          .tests_bounds = given.depthBoundsTestEnable != VK_FALSE,
          .tests_stencil = given.stencilTestEnable != VK_FALSE,
          .comparison = counted_from_one<cpu::Comparison>(given.depthCompareOp),
          .faces = {face(given.front), face(given.back)}};
}

cpu::Blend blend_of(const DrawState& state, size_t slot) {
  using enum cpu::Factor;
  // In the order of VkBlendFactor.
  static constexpr std::array kFactors{Zero,
                                       One,
                                       Source,
                                       InverseSource,
                                       Target,
                                       InverseTarget,
                                       SourceAlpha,
                                       InverseSourceAlpha,
                                       TargetAlpha,
                                       InverseTargetAlpha,
                                       Constant,
                                       InverseConstant,
                                       ConstantAlpha,
                                       InverseConstantAlpha,
                                       SaturatedAlpha,
                                       Second,
                                       InverseSecond,
                                       SecondAlpha,
                                       InverseSecondAlpha};
  const auto part = [](VkBlendFactor source, VkBlendFactor target, VkBlendOp equation) {
    return cpu::Blend::Part{.source = kFactors[source % kFactors.size()],
                            .target = kFactors[target % kFactors.size()],
                            .equation = counted_from_one<cpu::Equation>(equation)};
  };
  // A VkLogicOp is its own truth table, with the bits the other way round.
  const uint32_t op = state.logic;
  const auto table =
      static_cast<uint8_t>((op & 1) << 3 | (op & 2) << 1 | (op & 4) >> 1 | (op & 8) >> 3);
  const VkPipelineColorBlendAttachmentState& given = state.blends[slot];
  return {.blends = given.blendEnable && !state.has_logic,
          .colour = part(given.srcColorBlendFactor, given.dstColorBlendFactor, given.colorBlendOp),
          .alpha = part(given.srcAlphaBlendFactor, given.dstAlphaBlendFactor, given.alphaBlendOp),
          .logic = state.has_logic && state.logic != VK_LOGIC_OP_COPY ? std::optional(table)
                                                                      : std::nullopt,
          .write_mask = static_cast<uint8_t>(
              cpu::has_lane(state.masked_colours, slot) ? 0 : given.colorWriteMask & 0xf)};
}

}  // namespace

cpu::Pipeline compute_pipeline(const Pipeline& bound, Shaders& shaders, bool listed) {
  cpu::Pipeline made;
  if (const Shader* shader = bound.shader(Stage::Compute)) {
    require_known<VkPipelineCreateFlags2CreateInfo, VkPipelineRobustnessCreateInfo>(
        bound.parts.back()->any_info());
    made.shaders[std::to_underlying(Stage::Compute)] = shaders.find(*shader, {.listed = listed});
  }
  return made;
}

cpu::Pipeline graphics_pipeline(const ListState& list, const DrawState& state,
                                const ChainedState& chained, Shaders& shaders, bool listed) {
  const Pipeline& bound = *list.draw_pipeline();
  cpu::Pipeline made;
  const Shader* last = nullptr;
  for (const auto& shader : bound.shaders) {
    const bool controls = shader->stage == Stage::Hull;
    auto read = shaders.find(
        *shader, {.listed = listed,
                  .shades_each_sample = shader->stage == Stage::Pixel && chained.shades_each_sample,
                  .evaluation = controls ? bound.shader(Stage::Domain) : nullptr,
                  .lower_left_origin = controls && chained.lower_left_origin});
    made.shaders[std::to_underlying(shader->stage)] = std::move(read);
    if (shader->stage < Stage::Pixel) last = shader.get();
  }
  if (!last || !made.shader(Stage::Vertex)) unknowable("its pipeline has no vertex shader");
  const ir::Module& last_module = made.shader(last->stage)->module;
  made.attributes = attributes_of(state.input, made.shader(Stage::Vertex)->module);
  if (list.scope.streams) add_feedback(shaders.feedback_of(*last), last_module, made);
  made.rasterised_stream =
      state.raster.rasterizerDiscardEnable ? std::nullopt : std::optional(chained.stream);
  made.rasteriser =
      rasteriser_of(state.raster, chained, last_module,
                    made.rasterised_stream ? corners_drawn(made, state.assembly.topology) : 0);
  made.tests = tests_of(state.tests);
  for (size_t slot = 0; slot < made.blends.size(); ++slot)
    made.blends[slot] = blend_of(state, slot);
  made.alpha_to_coverage = state.alpha_to_coverage;
  made.sample_mask = state.sample_mask;
  made.samples = state.samples;
  const uint32_t views = std::bit_width(list.scope.pass->now().view_mask);
  for (uint32_t view = 0; view < views; ++view) made.views.push_back({.layer = view});
  return made;
}

}  // namespace fp::vk::soft
