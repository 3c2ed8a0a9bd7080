// Plans the checkpoints of passes: which targets they drew to, and where each can be copied.
#pragma once

#include "d3d12/plan/planning.h"
#include "d3d12/plan/transfer_planning.h"

namespace fp {

class TargetPlanning {
 public:
  TargetPlanning(Planning& at, TransferPlanning& transfers) : at_(at), transfers_(transfers) {}

  void follow_state(const Action& action);
  void barriers(const Action& action);
  void begin_render_pass(const Action& action);
  void end_render_pass(const Action& action, bool foreign);
  void draw_to_targets(const Action& draw);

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

  void barrier(const Aliasing& barrier);
  void barrier(const D3D12_TEXTURE_BARRIER& barrier);
  void apply_endings(const RenderPass& ended);
  std::expected<Copy, Gap> copy_of_target(const Access& target) const;

  Planning& at_;
  TransferPlanning& transfers_;
  OpenPass pass_;
  bool targets_changed_ = true;
};

}  // namespace fp
