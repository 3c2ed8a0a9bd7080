// The phases of a frame. Each is a method, so that it can be timed alone.
#pragma once

#include <array>
#include <vector>

#include "game/assets.h"
#include "game/hard_cases.h"
#include "game/pipelines.h"
#include "game/platform.h"
#include "shape/workers.h"

namespace fp::bench {

class Renderer {
 public:
  Renderer(Gpu& gpu, const Assets& assets, const Screen& screen, const Options& options);

  // The GPU must have finished the frame before.
  void update(uint32_t frame);
  void copy_descriptors(uint32_t frame) const;
  void record();
  void submit();

 private:
  // All that recording needs is worked out beforehand, so that it is nearly only calls.
  struct Draw {
    const Mesh* mesh;
    D3D12_GPU_VIRTUAL_ADDRESS constants;
    uint32_t first_layer;
    std::array<float, 4> tint;
  };

  void make_targets();
  Com<ID3D12Resource> make_target(uint32_t index);
  void record_lights(ID3D12GraphicsCommandList* list, uint32_t pass) const;
  void record_list(uint32_t index) const;
  void record_pass(ID3D12GraphicsCommandList* list, uint32_t pass) const;

  Gpu& gpu_;
  const Assets& assets_;
  const Screen& screen_;
  const Options options_;
  const Pipelines pipelines_;
  // `visible_` holds that many slots for the draws' tables, and then a view of each target.
  const uint32_t table_slots_;
  Descriptors visible_, target_views_, depth_view_;
  Com<ID3D12Heap> target_memory_;
  std::vector<Com<ID3D12Resource>> targets_;
  Com<ID3D12Resource> depth_, lights_, constants_, transient_;
  uint8_t* mapped_constants_;
  std::vector<Draw> draws_;
  std::vector<List> lists_;
  const WrittenCommands written_commands_;
  const SharedTargets shared_targets_;
  Workers workers_;
};

}  // namespace fp::bench
