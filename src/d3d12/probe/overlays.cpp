#include "d3d12/probe/overlays.h"

#include <cmath>

#include "d3d12/api/calls.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/probe/scratch.h"

namespace fp::probe {
namespace {

// The marks are left in a scratch plane of stencil or depth, so the draw keeps its own shaders.
class OverlayDrawer {
 public:
  OverlayDrawer(Bench& bench, PipelineVariants& variants, size_t draw, const Region& slice,
                uint32_t sample)
      : bench_(bench),
        works_(bench.stretch().works),
        variants_(variants),
        draw_(draw),
        slice_(slice),
        sample_(sample),
        facts_(variants.facts(works_[draw])),
        place_(place_of_draw()),
        canvas_(bench, scratch_target(place_, with_stencil(facts_.depth_format), place_.shape.width,
                                      place_.shape.height)),
        targets_(std::make_shared<std::vector<Descriptor>>(1, canvas_.view())) {}

  Bytes cover(size_t end, bool wireframe) {
    bench_.run_to(draw_);
    start({}, {});
    for (size_t work = draw_; work < end; ++work) {
      count(work, wireframe);
      if (work + 1 < end) bench_.run(work);
    }
    return marks(1, [](ByteView stencil) { return stencil[0] > 0 ? kPasses : kUntouched; });
  }

  Bytes overdraw(size_t end) {
    bench_.rewind();
    start({}, {});
    for (size_t work = 0; work < end; ++work) {
      const FlatWork& each = works_[work];
      if (each.is_draw() && place_among(bench_.objects(), *each.setting, slice_))
        count(work, /*wireframe=*/false);
      if (bench_.stretch().matters_beyond_targets(work)) bench_.run(work);
    }
    return marks(1, [](ByteView stencil) { return stencil[0]; });
  }

  // Two bits of the stencil are cleared: one by any fragment, and one by any that passes.
  Bytes depth_test(size_t end) {
    constexpr uint8_t kMissed = 1, kAllFailed = 2;
    for (size_t work = draw_; work < end; ++work) {
      bench_.run_to(work);
      start(place_.depth ? widened_depth() : Bytes(),
            work == draw_ ? Bytes(texels(), kMissed | kAllFailed) : plane(1));
      try_with(work, "covers", stencil_only(D3D12_STENCIL_OP_ZERO, kMissed));
      D3D12_DEPTH_STENCIL_DESC2 tests = stencil_only(D3D12_STENCIL_OP_ZERO, kAllFailed);
      tests.DepthEnable = place_.depth && facts_.tests.DepthEnable;
      tests.DepthBoundsTestEnable = place_.depth && facts_.tests.DepthBoundsTestEnable;
      if (tests.DepthEnable) tests.DepthFunc = facts_.tests.DepthFunc;
      try_with(work, text("passes depth {}", place_.depth.has_value()), tests);
    }
    return marks(1, [](ByteView bits) {
      return bits[0] & kMissed ? kUntouched : bits[0] & kAllFailed ? kFails : kPasses;
    });
  }

  // The viewport flattens any fragment to one depth, and any that passes to a greater one.
  Bytes stencil_test(size_t end) {
    constexpr float kCovered = 0.5, kPassed = 1;
    for (size_t work = draw_; work < end; ++work) {
      bench_.run_to(work);
      start(work == draw_ ? Bytes() : plane(0),
            place_.stencil ? bench_.read(*place_.stencil) : Bytes());
      D3D12_DEPTH_STENCIL_DESC2 tests = facts_.tests;
      tests.DepthEnable = TRUE;
      tests.DepthWriteMask = D3D12_DEPTH_WRITE_MASK_ALL;
      tests.DepthFunc = D3D12_COMPARISON_FUNC_GREATER_EQUAL;
      tests.DepthBoundsTestEnable = tests.StencilEnable = FALSE;
      try_with(work, "flattens", tests, kCovered);
      tests.StencilEnable = place_.stencil && facts_.tests.StencilEnable;
      try_with(work, text("passes stencil {}", tests.StencilEnable), tests, kPassed);
    }
    const DXGI_FORMAT format = shape_of(canvas_.desc(), canvas_.region(0)).format;
    return marks(0, [&](ByteView bytes) {
      const double depth = depth_in(bytes, format);
      return depth < kCovered / 2               ? kUntouched
             : depth < (kCovered + kPassed) / 2 ? kFails
                                                : kPasses;
    });
  }

 private:
  TargetPlace place_of_draw() const {
    const std::optional<TargetPlace> place =
        place_among(bench_.objects(), *works_[draw_].setting, slice_);
    if (!place)
      bad_input("that part of resource {} is no target of event {}", slice_.resource,
                works_[draw_].event);
    return *place;
  }

  size_t texels() const { return place_.shape.width * place_.shape.height * place_.samples; }
  Bytes plane(uint32_t index) { return bench_.read(canvas_.region(place_.layer, index)); }

  void start(Bytes depth, Bytes stencil) {
    bench_.write({{canvas_.region(place_.layer), cropped(std::move(depth))},
                  {canvas_.region(place_.layer, 1), cropped(std::move(stencil))}});
  }

  // A depth target may be larger than the colours beside it.
  Bytes cropped(Bytes all) const {
    if (all.empty() || !place_.depth || all.size() == texels() || all.size() == texels() * kWord)
      return all;
    const Shape from =
        shape_of(bench_.objects().resource(place_.depth->resource)->info.desc, *place_.depth);
    if (from.width < place_.shape.width || from.height < place_.shape.height)
      unknowable("its depth target is smaller than this one");
    const size_t size = all.size() / (from.width * from.height * from.samples);
    Bytes part;
    for (uint64_t row = 0; row < uint64_t{from.height} * from.samples; ++row) {
      if (row % from.height < place_.shape.height)
        std::copy_n(&all[row * from.width * size], place_.shape.width * size,
                    std::back_inserter(part));
    }
    return part;
  }

  // No format has 16 bits of depth and a stencil. In 24 bits, the edge of a step stands for it.
  Bytes widened_depth() {
    Bytes own = bench_.read(*place_.depth);
    if (facts_.depth_format != DXGI_FORMAT_D16_UNORM) return own;
    const D3D12_COMPARISON_FUNC test = facts_.tests.DepthFunc;
    if (test == D3D12_COMPARISON_FUNC_EQUAL || test == D3D12_COMPARISON_FUNC_NOT_EQUAL)
      unknowable("a test for equal depth cannot be shown on a target of 16 bits");
    const double edge =
        test == D3D12_COMPARISON_FUNC_LESS || test == D3D12_COMPARISON_FUNC_GREATER_EQUAL ? -0.5
                                                                                          : 0.5;
    ByteWriter wide;
    for (ByteReader in(own); !in.done();)
      wide.put<uint32_t>(
          std::lround(std::clamp((in.get<uint16_t>() + edge) / UINT16_MAX, 0.0, 1.0) * kDeepest24));
    return wide.copy();
  }

  void count(size_t work, bool wireframe) {
    const DXGI_FORMAT format = canvas_.desc().Format;
    const ObjectId pipeline =
        variants_.variant(works_[work], text("counts {} {}", wireframe, static_cast<int>(format)),
                          [&](edit::PipelineEdit& edit) {
                            edit.set_shader(Stage::Pixel, {});
                            edit.write_plainly();
                            edit.set_targets({}, format);
                            edit.set_tests(stencil_only(D3D12_STENCIL_OP_INCR_SAT));
                            if (wireframe)
                              edit.set_state({.cull = edit::Cull::None, .wireframe = true});
                          });
    canvas_.borrow_as_target();
    bench_.try_draw(work, {.pipeline = pipeline, .targets = targets_}, /*has_pixel_shader=*/false);
  }

  void try_with(size_t work, const std::string& name, const D3D12_DEPTH_STENCIL_DESC2& tests,
                std::optional<float> flat_depth = std::nullopt) {
    DrawChange change{.targets = targets_};
    change.pipeline = variants_.variant(works_[work], name, [&](edit::PipelineEdit& edit) {
      set_scratch_targets(edit);
      edit.set_tests(tests);
    });
    if (flat_depth) {
      std::vector<D3D12_VIEWPORT> ports = works_[work].setting->viewports;
      for (D3D12_VIEWPORT& port : ports) port.MinDepth = port.MaxDepth = *flat_depth;
      change.state = {
          encoded_call(api::list::RSSetViewports{static_cast<UINT>(ports.size()), ports.data()})};
    }
    canvas_.borrow_as_target();
    bench_.try_draw(work, change, /*has_pixel_shader=*/true);
  }

  Bytes marks(uint32_t index, const std::function<uint8_t(ByteView)>& mark) {
    const Bytes all = plane(index);
    const Shape shape = shape_of(canvas_.desc(), canvas_.region(0, index));
    Bytes found;
    found.reserve(shape.width * shape.height);
    for (uint32_t y = 0; y < shape.height; ++y) {
      for (uint32_t x = 0; x < shape.width; ++x)
        found.push_back(mark(shape.texel(all, x, y, sample_)));
    }
    return found;
  }

  Bench& bench_;
  const std::vector<FlatWork>& works_;
  PipelineVariants& variants_;
  size_t draw_;
  Region slice_;
  uint32_t sample_;
  const PipelineFacts& facts_;
  TargetPlace place_;
  Scratch canvas_;
  std::shared_ptr<const std::vector<Descriptor>> targets_;
};

}  // namespace

Bytes draw_overlay(Bench& bench, PipelineVariants& variants, Overlay kind, Moment moment,
                   const Region& slice, uint32_t sample) {
  OverlayDrawer drawer(bench, variants, bench.stretch().draw_at(moment), slice, sample);
  // An indirect call is shown whole, unless one of its commands is named.
  moment.after = true;
  const size_t end = bench.stretch().works_before(moment);
  switch (kind) {
    case Overlay::Depth: return drawer.depth_test(end);
    case Overlay::Stencil: return drawer.stencil_test(end);
    case Overlay::Overdraw: return drawer.overdraw(end);
    default: return drawer.cover(end, kind == Overlay::Wireframe);
  }
}

}  // namespace fp::probe
