// Fills the tables of what calls do to the resources that they name: uses, copies and barriers.
#pragma once

#include "d3d12/api/call.h"
#include "d3d12/seal/record_uses.h"
#include "d3d12/timeline/render_pass.h"
#include "store/frame_writer.h"

namespace fp {

class UseTables {
 public:
  UseTables(FrameWriter& file, Objects& objects);

  // A copy that is `predicated` may not have run, so it is only a use.
  void add(int64_t event, const api::Call& call, std::span<const Descriptor> views,
           bool predicated);
  void add(int64_t event, const RecordUses::Row& row, DXGI_FORMAT view = DXGI_FORMAT_UNKNOWN);
  // A render pass that is still suspended has ended by then.
  void end_submission(int64_t last_event) { end_render_pass(last_event); }

 private:
  void add_uses(int64_t event, std::string_view kind, std::span<const Access> accesses);
  void begin_render_pass(int64_t event, const api::Call& call, std::span<const Descriptor> views);
  void end_render_pass(int64_t event);
  void add_barrier(int64_t event, const D3D12_RESOURCE_BARRIER& barrier);
  void add_barriers(int64_t event, const D3D12_BARRIER_GROUP& group);

  Objects& objects_;
  Statement insert_use_, insert_copy_, insert_barrier_;
  RenderPassPlanes open_pass_;
  bool suspends_ = false;
};

}  // namespace fp
