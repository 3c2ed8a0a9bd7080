#include "vulkan_game/renderer.h"

#include <algorithm>

#include "base/text.h"

namespace fp::bench {
namespace {

constexpr VkPipelineBindPoint kGraphics = VK_PIPELINE_BIND_POINT_GRAPHICS;

}  // namespace

Renderer::Renderer(const Gpu& gpu, const Assets& assets, Screen& screen, const Options& options)
    : gpu_(gpu),
      screen_(screen),
      options_(options),
      pipelines_(gpu, options),
      targets_(gpu, options),
      constants_(gpu.make_buffer(options.draws * kConstantsStep, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
                                 Memory::Upload)),
      lights_(gpu.make_buffer(kLightBytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::Device)),
      sets_(gpu, pipelines_, assets, options),
      written_commands_(gpu, options.splits),
      shared_targets_(gpu, options.aliases),
      workers_(options.threads) {
  while (lists_.size() < options.lists) lists_.push_back(gpu.make_list());
  sets_.point_at(constants_, lights_, targets_);
  Random random(0);
  for (uint32_t index = 0; index < options.draws; ++index) {
    const Mesh& mesh = assets.meshes[index % assets.meshes.size()];
    const uint32_t first_layer =
        first_of(index, table_slots(options.copies) - kLayerCount + 1, options.draws);
    draws_.push_back({.mesh = mesh.buffer.get(),
                      .first_index_byte = mesh.size.vertex_bytes(),
                      .constants = static_cast<uint32_t>(index * kConstantsStep),
                      .layers = sets_.layers(first_layer),
                      .instance = {.tint = next_tint(random), .first_layer = first_layer}});
  }
}

void Renderer::update(uint32_t frame) {
  screen_.acquire();
  // Games make and drop objects all the time, and a leak for each must show.
  transient_ = gpu_.make_buffer(kConstantsStep, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, Memory::Upload);
  write_objects(constants_.mapped, options_.draws, frame);
}

void Renderer::record() {
  workers_.run(options_.lists, [this](uint32_t index) { record_list(index); });
}

void Renderer::bind(VkCommandBuffer list, SetNumber number, VkDescriptorSet set) const {
  vkCmdBindDescriptorSets(list, kGraphics, pipelines_.layout.get(), number, 1, &set, 0, nullptr);
}

void Renderer::record_list(uint32_t index) const {
  const VkCommandBuffer list = lists_[index].open();
  if (options_.bindless) bind(list, kLayerSet, sets_.layers(0));
  const uint32_t end = first_of(index + 1, options_.passes, options_.lists);
  for (uint32_t pass = first_of(index, options_.passes, options_.lists); pass < end; ++pass)
    record_pass(list, pass);
  // Of the targets that share memory, this is the last with a byte for each channel.
  const uint32_t shown = options_.bindless ? (end - 1) / 2 * 2 % kTargets : 0;
  if (end == options_.passes) screen_.copy_from(list, targets_.colours[shown].image.get());
  check(vkEndCommandBuffer(list), "ending a command buffer");
}

void Renderer::record_lights(VkCommandBuffer list, uint32_t pass) const {
  constexpr Use kComputed{.stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                          .access = VK_ACCESS_SHADER_WRITE_BIT};
  const auto& tint = draws_[first_of(pass, options_.draws, options_.passes)].instance.tint;
  const VkPipelineLayout layout = pipelines_.layout.get();
  const VkDescriptorSet set = sets_.of_pass(pass);
  memory_barrier(list, kSampled, kComputed);
  vkCmdBindPipeline(list, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines_.lights.get());
  vkCmdBindDescriptorSets(list, VK_PIPELINE_BIND_POINT_COMPUTE, layout, kPassSet, 1, &set, 0,
                          nullptr);
  vkCmdPushConstants(list, layout, kPushedTo, 0, sizeof tint, tint.data());
  vkCmdDispatch(list, options_.light ? 0 : 1, 1, 1);
  memory_barrier(list, kComputed, kSampled);
}

// A target is cleared by its first pass in a frame, and later ones draw over it. One that shares
// its memory is cleared by each.
void Renderer::record_pass(VkCommandBuffer list, uint32_t pass) const {
  const uint32_t target = pass % kTargets;
  const VkImage image = targets_.colours[target].image.get();
  const auto side = static_cast<float>(options_.target);
  // Upside down, to draw what the Direct3D game does.
  const VkViewport viewport{.y = side, .width = side, .height = -side, .maxDepth = 1};
  const bool bindless = options_.bindless != 0;

  gpu_.begin_label(list, text("Pass {}", pass + 1));
  if (bindless) record_lights(list, pass);
  transition(list, image, bindless ? kDropped : kSampled, kDrawnTo);
  targets_.begin_rendering(list, target, /*clears=*/pass < kTargets || bindless);
  vkCmdSetViewport(list, 0, 1, &viewport);
  vkCmdSetScissor(list, 0, 1, &targets_.area);
  bind(list, kPassSet, sets_.of_pass(pass));
  record_draws(list, pass);
  targets_.end_rendering(list);
  if (pass + 1 == options_.passes) {
    written_commands_.record(list, pipelines_.layout.get(), targets_, target);
    shared_targets_.record(list);
  }
  transition(list, image, kDrawnTo, kSampled);
  gpu_.end_label(list);
}

void Renderer::record_draws(VkCommandBuffer list, uint32_t pass) const {
  const auto& materials = pipelines_.states[pass % kTargets % kTargetFormats.size()];
  const VkPipelineLayout layout = pipelines_.layout.get();
  const VkDescriptorSet object = sets_.object();
  const VkDeviceSize start = 0;
  const uint32_t instances = options_.light ? 0 : 1;
  const uint32_t pushed = options_.bindless ? sizeof(Instance) : sizeof(Instance::tint);
  const uint32_t first = first_of(pass, options_.draws, options_.passes);
  const uint32_t count = first_of(pass + 1, options_.draws, options_.passes) - first;
  for (uint32_t index = 0; index < count; ++index) {
    const Draw& draw = draws_[first + index];
    if (index % kDrawsOfMaterial == 0)
      vkCmdBindPipeline(list, kGraphics, materials[index / kDrawsOfMaterial % kMaterials].get());
    vkCmdPushConstants(list, layout, kPushedTo, 0, pushed, &draw.instance);
    vkCmdBindDescriptorSets(list, kGraphics, layout, kObjectSet, 1, &object, 1, &draw.constants);
    if (!options_.bindless) bind(list, kLayerSet, draw.layers);
    vkCmdBindVertexBuffers(list, 0, 1, &draw.mesh, &start);
    vkCmdBindIndexBuffer(list, draw.mesh, draw.first_index_byte, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(list, 6, instances, 0, 0, 0);
  }
}

void Renderer::submit() const {
  for (uint32_t first = 0; first < options_.lists; first += kListsOfSubmission) {
    const uint32_t count = std::min(kListsOfSubmission, options_.lists - first);
    std::array<VkCommandBuffer, kListsOfSubmission> batch;
    for (uint32_t index = 0; index < count; ++index) batch[index] = lists_[first + index].calls;
    VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                      .commandBufferCount = count,
                      .pCommandBuffers = batch.data()};
    const bool last = first + count == options_.lists;
    if (last) screen_.join(info);
    gpu_.submit(info, last);
  }
}

}  // namespace fp::bench
