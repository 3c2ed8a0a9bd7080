// Plans the checkpoints of passes: which targets they drew to, and where each can be copied.
#pragma once

#include "d3d12/timeline/planning.h"
#include "d3d12/timeline/render_pass.h"
#include "d3d12/timeline/transfer_planning.h"

namespace fp {

class TargetPlanning {
 public:
  TargetPlanning(Planning& at, TransferPlanning& transfers) : at_(at), transfers_(transfers) {}

  void barrier(const D3D12_RESOURCE_BARRIER& barrier);
  void barrier(const D3D12_TEXTURE_BARRIER& barrier);
  void bind_targets(std::span<const Descriptor> views);
  void begin_render_pass(const api::Call& call, std::span<const Descriptor> views);
  void end_render_pass(bool as_is);
  void draw_to_targets();

  // Around a stretch in which no copy can be made.
  void stop_copying();
  void resume_copying();
  // The latest pass gets no more draws.
  void place_targets();

 private:
  struct OpenPass {
    std::vector<std::expected<Copy, Gap>> copies;  // From the states at its latest draw.
    bool order_dependent = false;
    bool chosen = false;  // By the filter.
  };

  void apply_endings();
  std::expected<Copy, Gap> copy_of_target(const Access& target) const;

  Planning& at_;
  TransferPlanning& transfers_;
  OpenPass pass_;
  bool targets_changed_ = true;
  RenderPassPlanes render_pass_;
  bool suspends_ = false;
  bool hands_planes_on_ = false;
};

}  // namespace fp
