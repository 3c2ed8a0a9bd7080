// Marks the texels of a target that a draw covers, or that pass one of its tests.
#include "redo/bench.h"

namespace fp::redo {
namespace {

class Marker : public cpu::Lens {
 public:
  Marker(Overlay kind, const Shape& shape, uint32_t sample)
      : marks(shape.width * shape.height), kind_(kind), width_(shape.width), sample_(sample) {
    wants_samples = true;
  }

  // It is drawn with nothing written, and with no test but the one that is asked about.
  void mark(Work& work, uint32_t layer) {
    cpu::Pipeline pipeline = work.pipeline;
    pipeline.stream_entries.clear();
    pipeline.blends.fill({.write_mask = 0});
    pipeline.tests.tests_depth &= kind_ == Overlay::Depth;
    pipeline.tests.tests_bounds &= kind_ == Overlay::Depth;
    pipeline.tests.tests_stencil &= kind_ == Overlay::Stencil;
    if (kind_ != Overlay::Depth && kind_ != Overlay::Stencil)
      pipeline.shaders[std::to_underlying(Stage::Pixel)] = nullptr;
    if (kind_ == Overlay::Wireframe) {
      pipeline.rasteriser.wireframe = true;
      pipeline.rasteriser.culling = cpu::Culling::None;
      pipeline.rasteriser.lines = cpu::LineShape::Aliased;
    }
    layer_ = layer;
    work.draw.pipeline = &pipeline;
    work.draw.lens = this;
    work.draw.depth_is_read_only = work.draw.stencil_is_read_only = true;
    work.run();
  }

  Bytes marks;

 private:
  void decided(const cpu::SampleFate& fate) override {
    if (fate.place.layer != layer_ || fate.place.sample != sample_) return;
    uint8_t& mark = marks[fate.place.y * width_ + fate.place.x];
    if (fate.result == FragmentResult::Passed)
      mark = kind_ == Overlay::Overdraw ? mark + (mark < UINT8_MAX) : kPasses;
    if (fate.result >= FragmentResult::DepthBounds && mark == kUntouched) mark = kFails;
  }

  Overlay kind_;
  uint64_t width_;
  uint32_t sample_;
  uint32_t layer_ = 0;
};

}  // namespace

Bytes draw_overlay(Bench& bench, Overlay kind, Moment moment, const Region& slice,
                   uint32_t sample) {
  const size_t draw = bench.stretch().draw_at(moment);
  // An indirect call is shown whole, unless one of its commands is named.
  moment.after = true;
  Marker marker(kind, bench.memory().describe(slice).shape, sample);
  for (size_t work = kind == Overlay::Overdraw ? 0 : draw;
       work < bench.stretch().works_before(moment); ++work) {
    if (!bench.works()[work].is_draw()) continue;
    bench.run_to(work);
    bench.try_work(work, {}, [&](Work& made) {
      const std::optional<TargetSlot> target = slot_among(made.draw, slice);
      if (!target && work == draw)
        bad_input("that part of resource {} is no target of event {}", slice.resource,
                  moment.event);
      if (target) marker.mark(made, target->layer);
    });
  }
  return std::move(marker.marks);
}

}  // namespace fp::redo
