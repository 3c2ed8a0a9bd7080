// The phases of a frame. Each is a method, so that it can be timed alone.
#pragma once

#include "shape/workers.h"
#include "vulkan_game/descriptor_sets.h"
#include "vulkan_game/hard_cases.h"
#include "vulkan_game/screen.h"

namespace fp::bench {

class Renderer {
 public:
  Renderer(const Gpu& gpu, const Assets& assets, Screen& screen, const Options& options);

  // The GPU must have finished the frame before.
  void update(uint32_t frame);
  void write_descriptors(uint32_t frame) const { sets_.write_layers(frame); }
  void record();
  void submit() const;

 private:
  // All that recording needs is worked out beforehand, so that it is nearly only calls.
  struct Draw {
    VkBuffer mesh;
    uint32_t first_index_byte, constants;
    VkDescriptorSet layers;
    Instance instance;
  };

  void bind(VkCommandBuffer list, SetNumber number, VkDescriptorSet set) const;
  void record_list(uint32_t index) const;
  void record_lights(VkCommandBuffer list, uint32_t pass) const;
  void record_pass(VkCommandBuffer list, uint32_t pass) const;
  void record_draws(VkCommandBuffer list, uint32_t pass) const;

  const Gpu& gpu_;
  Screen& screen_;
  const Options options_;
  const Pipelines pipelines_;
  const Targets targets_;
  const Buffer constants_, lights_;
  Buffer transient_;
  const DescriptorSets sets_;
  std::vector<Draw> draws_;
  std::vector<List> lists_;
  const WrittenCommands written_commands_;
  const SharedTargets shared_targets_;
  Workers workers_;
};

}  // namespace fp::bench
