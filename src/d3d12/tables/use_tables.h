// Fills the tables of what calls do to the resources that they name: uses, copies and barriers.
#pragma once

#include "d3d12/interpret/action.h"
#include "seal/binding_sets.h"
#include "store/frame_writer.h"

namespace fp {

class UseTables {
 public:
  UseTables(FrameWriter& file, Objects& objects);

  void add(int64_t event, const Action& action);
  void add(int64_t event, const UseRow& row, DXGI_FORMAT view = DXGI_FORMAT_UNKNOWN);
  // A render pass that is still suspended has ended by then.
  void end_submission(int64_t last_event) { end_render_pass(last_event); }

 private:
  void end_render_pass(int64_t event);
  void add_uses(int64_t event, std::span<const Access> accesses);
  void add_buffer_copy(int64_t event, const Action& action);
  void add_barrier(int64_t event, const AnyBarrier& barrier);

  FrameWriter& file_;
  Objects& objects_;
  Statement insert_barrier_;
  std::optional<RenderPass> open_pass_;
};

}  // namespace fp
