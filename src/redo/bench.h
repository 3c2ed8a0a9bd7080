// Runs a stretch on the CPU from the live bytes before it, whole or in part, as often as questions
// need. Those bytes are fetched only as they are used. Each API fills in what a call means.
#pragma once

#include "redo/copies.h"
#include "redo/outline.h"
#include "redo/work.h"

namespace fp::redo {

class Bench {
 public:
  virtual ~Bench() = default;

  virtual Memory& memory() = 0;
  virtual Standard standard() const = 0;
  const Outline& stretch() const { return *stretch_; }
  const std::vector<OutlinedWork>& works() const { return stretch_->works; }

  // No stretch is staged after it.
  std::shared_ptr<Outline> open(EventSpan events, const LiveBytes& live);
  // All else is about this one from now on.
  void stage(const std::shared_ptr<const Outline>& stretch);

  // Until so many works have run as the program had them. It goes on from where it is, if it can.
  void run_to(size_t works);
  // Back to the start, for works that are then given in their order, some perhaps left out.
  void rewind();
  void run(size_t work, const CopyTaker& take = {});
  // A draw is kept to the window, unless later works may need the rest.
  void run_within(size_t work, cpu::Rect window);
  // A draw or a dispatch, which `use` may change and run.
  void with_work(size_t work, Wishes wishes, const WorkUser& use);
  // The same, for a use that writes nothing unless the work's shaders do.
  void try_work(size_t work, Wishes wishes, const WorkUser& use);

 protected:
  virtual std::shared_ptr<Outline> flatten(EventSpan events, const LiveBytes& live) = 0;
  // Makes the objects those that the stretch finds. It is one that flatten() gave.
  virtual void seek(const Outline& stretch) = 0;
  // Memory is about to go back to the start of the staged stretch.
  virtual void start_over() = 0;
  virtual void make_work(size_t work, Wishes wishes, const WorkUser& use) = 0;
  // Any work that runs no shader.
  virtual void run_other(size_t work, const CopyTaker& take) = 0;

 private:
  std::shared_ptr<const Outline> stretch_;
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
FollowedTexel follow_texel(Bench& bench, const Region& slice, TexelPlace texel,
                           const Progress& progress);
Bytes draw_overlay(Bench& bench, Overlay kind, Moment moment, const Region& slice, uint32_t sample);
ShadedVertices shaded_vertices(Bench& bench, size_t draw, const std::string& stage);
ShaderTrace trace_shader(Bench& bench, const TraceQuery& query);
Cause find_cause(Bench& bench, const CauseQuery& query);
Ruling judge_versions(Bench& bench, const JudgeQuery& query, const Progress& progress);

}  // namespace fp::redo
