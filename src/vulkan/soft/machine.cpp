#include "vulkan/soft/machine.h"

#include "base/error.h"
#include "vulkan/soft/pipelines.h"
#include "vulkan/soft/set_bindings.h"
#include "vulkan/soft/views.h"

namespace fp::vk::soft {
namespace {

// Adds to a draw what its pipeline does not hold, and keeps the views of its targets.
class DrawSetup {
 public:
  DrawSetup(Machine& machine, const Action& action, const DrawState& state,
            const ChainedState& chained, redo::Work& work)
      : machine_(machine), list_(action.state), state_(state), work_(work), draw_(work.draw) {
    add_vertices();
    if (action.indexed) add_indices();
    if (!work.pipeline.stream_entries.empty()) add_streams();
    add_state(*action.pass(), chained);
    add_targets(*action.pass());
  }

 private:
  cpu::BoundBuffer buffer_in(const BufferSlot& slot) const {
    return bound_buffer(machine_.memory, slot.access({}));
  }

  void add_vertices() {
    if (state_.assembly.topology > VK_PRIMITIVE_TOPOLOGY_PATCH_LIST)
      unknowable("it draws with no topology");
    constexpr uint32_t kMostControlPoints = 64;
    // The two have the same order.
    draw_.topology = static_cast<cpu::Topology>(state_.assembly.topology);
    if (draw_.topology == cpu::Topology::Patches) draw_.control_points = state_.control_points;
    if (draw_.control_points > kMostControlPoints)
      unknowable("its patches have more than {} control points", kMostControlPoints);
    draw_.vertex_buffers.resize(list_.vertices.size());
    for (const VertexBinding& binding : state_.input.bindings) {
      if (binding.number >= list_.vertices.size() ||
          !std::ranges::contains(work_.pipeline.attributes, binding.number, &cpu::Attribute::slot))
        continue;
      (draw_.vertex_buffers[binding.number] = buffer_in(list_.vertices[binding.number])).stride =
          binding.stride;
    }
  }

  void add_indices() {
    const uint32_t size = list_.indices.stride;
    if (size == 0) unknowable("it has no index buffer");
    draw_.indices.emplace(buffer_in(list_.indices)).stride = size;
    if (state_.assembly.primitiveRestartEnable) draw_.cut_index = cpu::first_lanes(size * 8);
    draw_.cuts_lists = true;
  }

  void add_streams() {
    if (!machine_.counters) unknowable("how far its transform feedback has come is not known");
    for (auto [stream, slot, counter] :
         std::views::zip(draw_.streams, list_.streams, *machine_.counters)) {
      if (slot.buffer)
        stream = {.buffer = buffer_in(slot),
                  .filled = {reinterpret_cast<uint8_t*>(&counter), kWord}};
    }
  }

  void add_state(const RenderPass& pass, const ChainedState& chained) {
    // The executor's y points up, so each viewport is given upside down.
    for (const VkViewport& each : state_.viewports)
      draw_.viewports.push_back({.x = each.x,
                                 .y = each.y + each.height,
                                 .width = each.width,
                                 .height = -each.height,
                                 .front = each.minDepth,
                                 .back = each.maxDepth});
    for (const VkRect2D& each : state_.scissors)
      draw_.scissors.push_back(rect_from(each) & rect_from(pass.area));
    if (!state_.raster.depthClampEnable) {
      draw_.depth_limits =
          machine_.has_unrestricted_depth ? std::array{-FLT_MAX, FLT_MAX} : std::array{0.0F, 1.0F};
    } else if (const auto& range = chained.clamp_range) {
      draw_.depth_limits = {range->minDepthClamp, range->maxDepthClamp};
    }
    draw_.view_mask = pass.now().view_mask;
    draw_.stencil_references = {static_cast<uint8_t>(state_.tests.front.reference),
                                static_cast<uint8_t>(state_.tests.back.reference)};
    draw_.depth_bounds = {state_.tests.minDepthBounds, state_.tests.maxDepthBounds};
    draw_.blend_factor = std::bit_cast<cpu::F4>(state_.blend_constants);
  }

  const cpu::View* target_for(const Access& access) {
    if (!access) return nullptr;
    const cpu::View& view =
        targets_.emplace_back(target_view(machine_.memory, access, work_.lazy_stage.has_value()));
    if (work_.pipeline.rasterised_stream && view.samples != work_.pipeline.samples)
      unknowable("the CPU lacks targets that have not as many samples as their pipeline");
    return &view;
  }

  void add_targets(const RenderPass& pass) {
    const Subpass& subpass = pass.now();
    if (subpass.colours.size() > draw_.targets.size())
      unknowable("the CPU lacks more than {} colour targets", draw_.targets.size());
    for (auto [target, number, blend] :
         std::views::zip(draw_.targets, subpass.colours, work_.pipeline.blends)) {
      target = target_for(pass.access_to(number, Role::Target));
      // No logic applies to floats or to sRGB.
      if (target && blend.logic &&
          std::ranges::contains(
              std::array{ChannelType::Unorm, ChannelType::Snorm, ChannelType::Sint},
              target->codec->type))
        unknowable("the CPU lacks logic operations on targets that are not of unsigned integers");
    }
    for (const uint32_t plane : cpu::Lanes{subpass.depth_planes}) {
      const Access access = pass.access_to(subpass.depth, Role::Target, 1U << plane);
      const VkImageAspectFlags aspect = access ? aspect_of(access.format, plane) : 0;
      const bool is_read_only = !cpu::has_lane(subpass.written_planes, plane);
      if (aspect == VK_IMAGE_ASPECT_DEPTH_BIT)
        std::tie(draw_.depth, draw_.depth_is_read_only) =
            std::pair(target_for(access), is_read_only);
      if (aspect == VK_IMAGE_ASPECT_STENCIL_BIT)
        std::tie(draw_.stencil, draw_.stencil_is_read_only) =
            std::pair(target_for(access), is_read_only);
    }
  }

  Machine& machine_;
  const ListState& list_;
  const DrawState& state_;
  const redo::Work& work_;
  cpu::Draw& draw_;
  std::list<cpu::View> targets_;
};

}  // namespace

Machine::Machine(StepSource& source, Shaders& shaders, redo::Settings settings)
    : settings(settings),
      shaders(shaders),
      objects(source),
      memory(std::bind_front(described, std::cref(objects))) {}

void Machine::follow(const StepBody& step) {
  objects.follow(step);
  const auto* const created = std::get_if<step::Created>(&step);
  const auto* const device =
      created ? objects.find(created->id)->as<VkDeviceCreateInfo>() : nullptr;
  if (!device) return;
  const auto* const chained = find_in<VkPhysicalDeviceFeatures2>(device->pNext);
  const VkPhysicalDeviceFeatures* const features =
      chained ? &chained->features : device->pEnabledFeatures;
  const auto* const by_pipeline =
      find_in<VkPhysicalDevicePipelineRobustnessFeatures>(device->pNext);
  const auto* const latest = find_in<VkPhysicalDeviceVulkan14Features>(device->pNext);
  guards_buffers = (features && features->robustBufferAccess) ||
                   (by_pipeline && by_pipeline->pipelineRobustness) ||
                   (latest && latest->pipelineRobustness);
  has_unrestricted_depth = std::ranges::any_of(
      items(device->ppEnabledExtensionNames, device->enabledExtensionCount), [](const char* name) {
        return name && std::string_view(name) == VK_EXT_DEPTH_RANGE_UNRESTRICTED_EXTENSION_NAME;
      });
}

void with_work(Machine& machine, const Action& action, const Command& command, redo::Wishes wishes,
               const redo::WorkUser& use) {
  const bool draws = action.kind == ActionKind::Draw;
  if (!action.pipeline()) unknowable("it has no pipeline that is in the capture");
  if (draws && !action.pass()) unknowable("it draws in no render pass");
  const DrawState state = draws ? action.state.draw_state() : DrawState{};
  const ChainedState chained = draws ? chained_state(action.state, state) : ChainedState{};
  const cpu::Pipeline pipeline =
      draws ? graphics_pipeline(action.state, state, chained, machine.shaders, wishes.listed)
            : compute_pipeline(*action.pipeline(), machine.shaders, wishes.listed);
  redo::Work work(pipeline, action.kind, command.counts, machine.settings, machine.workers, wishes);
  std::optional<DrawSetup> setup;
  if (draws) setup.emplace(machine, action, state, chained, work);
  SetBindings bindings(machine, action, work, command.index);
  work.call.bindings = &bindings;
  work.call.first_group = action.first_group;
  use(work);
}

}  // namespace fp::vk::soft
