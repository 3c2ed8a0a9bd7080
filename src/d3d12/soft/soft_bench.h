// Runs a stretch on the CPU from the live bytes before it, whole or in part, as often as questions
// need. Those bytes are fetched only as they are used.
#pragma once

#include "d3d12/probe/bench.h"
#include "d3d12/soft/machine.h"

namespace fp::soft {

class SoftBench {
 public:
  using WorkUser = std::function<void(Work&)>;

  SoftBench(const FrameFile& file, Settings settings);

  probe::Timeline& timeline() { return timeline_; }
  Memory& memory() { return machine_.memory; }
  const probe::FlatStretch& stretch() const { return *stretch_; }
  const std::vector<probe::FlatWork>& works() const { return stretch_->works; }
  // Throws an Error if it is not alive in the stretch.
  const ResourceInfo& info_of(ObjectId resource);

  // All else is about this one from now on. Anything that seeks in the timeline must call forget().
  void stage(const std::shared_ptr<const probe::SuppliedStretch>& stretch);
  void forget() { has_objects_ = false; }

  // Until so many works have run as the program had them. It goes on from where it is, if it can.
  void run_to(size_t works);
  // Back to the start, for works that are then given in their order, some perhaps left out.
  void rewind();
  void run(size_t work, const CopyTaker& take = {});
  // A draw is kept to the window, unless later works may need the rest.
  void run_within(size_t work, cpu::Rect window);
  // A draw or a dispatch, which `use` may change and run.
  void with_work(size_t work, Work::Wishes wishes, const WorkUser& use);
  // The same, for a use that writes nothing unless the work's shaders do.
  void try_work(size_t work, Work::Wishes wishes, const WorkUser& use);

 private:
  void with_action(size_t work, const std::function<void(const Action&)>& use);

  FileSteps steps_;
  probe::Timeline timeline_;
  Machine machine_;
  std::shared_ptr<const probe::SuppliedStretch> stretch_;
  bool has_objects_ = false;
  std::optional<size_t> done_;  // Empty once works were changed or left out.
};

// Where one slice of a texture lies among a draw's targets.
struct TargetSlot {
  const cpu::View* view = nullptr;
  std::optional<size_t> slot;  // Empty for depth and stencil.
  uint32_t layer = 0;
};

std::optional<TargetSlot> slot_among(const cpu::Draw& draw, const Region& slice);

// The quad that holds a pixel.
inline cpu::Rect quad_around(uint32_t x, uint32_t y) {
  const auto left = static_cast<int32_t>(std::min(x, 1U << 30) & ~1U),
             top = static_cast<int32_t>(std::min(y, 1U << 30) & ~1U);
  return {left, top, left + 2, top + 2};
}

// The questions of Stretch.
FollowedTexel follow_texel(SoftBench& bench, const Region& slice, TexelPlace texel,
                           const Progress& progress);
Bytes draw_overlay(SoftBench& bench, Overlay kind, Moment moment, const Region& slice,
                   uint32_t sample);
ShadedVertices shaded_vertices(SoftBench& bench, size_t draw, const std::string& stage);
ShaderTrace trace_shader(SoftBench& bench, const TraceQuery& query);
Cause find_cause(SoftBench& bench, const CauseQuery& query);

}  // namespace fp::soft
