// Finds the samples that triangles cover, shades them a wave at a time, and merges the results.
//
// Each thread takes every n-th band of rows, and goes through all triangles in their order.
#include <algorithm>

#include "cpu/interpolator.h"
#include "cpu/merger.h"
#include "cpu/scalar_math.h"

namespace fp::cpu {
namespace {

constexpr int32_t kBandRows = 8;

struct Columns {
  int32_t first = 0;
  int32_t end = 0;
};

int64_t floor_of(int64_t over, int64_t under) { return over / under - (over % under < 0); }

// The pixels of a row in which the triangle covers one sample.
Columns covered_columns(const Triangle& triangle, int32_t row, std::array<int8_t, 2> position,
                        bool conservative) {
  if (row < triangle.box.top || row >= triangle.box.bottom) return {};
  int64_t first = triangle.box.left, end = triangle.box.right;
  const int64_t x = (8 + position[0]) * kSubpixels / 16,
                y = row * kSubpixels + (8 + position[1]) * kSubpixels / 16;
  for (const auto& [a, b, c] : triangle.edges) {
    const int64_t rest = a * x + b * y + c + (conservative ? uncertain_reach({a, b, c}) : 0);
    if (a > 0) first = std::max(first, -floor_of(rest, a * kSubpixels));
    if (a < 0) end = std::min(end, floor_of(rest, -a * kSubpixels) + 1);
    if (a == 0 && rest < 0) return {};
  }
  return first < end ? Columns{static_cast<int32_t>(first), static_cast<int32_t>(end)} : Columns{};
}

class PixelStage {
 public:
  PixelStage(const DrawRun& run, const Canvas& canvas, const Geometry& geometry, Desk& desk)
      : run_(run),
        draw_(run.draw),
        pipeline_(run.pipeline),
        canvas_(canvas),
        geometry_(geometry),
        tester_(run.draw),
        lens_(draw_.lens && draw_.lens->wants_samples ? draw_.lens : nullptr) {
    const Shader* shader = pipeline_.shader(Stage::Pixel);
    if (!shader) return;
    const ir::Module& module = shader->module;
    wave_ = &run.wave(desk, Stage::Pixel);
    interpolator_.emplace(run, canvas, geometry, wave_->program());
    depth_ = ir::element_for(module.outputs, ir::System::Depth);
    coverage_ = ir::element_for(module.outputs, ir::System::Coverage);
    reference_ = ir::element_for(module.outputs, ir::System::StencilReference);
    for (const ir::Element& each : module.outputs) {
      const uint32_t slot = each.location / 4;
      if (each.system == ir::System::Target && slot < kMostTargets && draw_.targets[slot] &&
          pipeline_.blends[slot].write_mask)
        slots_ |= 1U << slot;
    }
    const bool needs_to_run =
        depth_ || reference_ || shader->writes_resources || lens_ || run.call.watcher;
    tests_early_ = module.tests_early ||
                   !(needs_to_run || coverage_ || shader->discards || pipeline_.alpha_to_coverage);
    rejects_early_ = !tests_early_ && !needs_to_run && tester_.can_reject_early();
    keeps_apart_ = (draw_.lens && draw_.lens->window) ||
                   std::ranges::any_of(module.resources, &ir::Resource::ordered);
  }

  void run(std::span<const Triangle> triangles, int32_t job, int32_t jobs) {
    for (const Triangle& triangle : triangles) {
      const int32_t first = triangle.box.top / kBandRows;
      for (int32_t band = first + (job + jobs - first % jobs) % jobs;
           band * kBandRows < triangle.box.bottom; band += jobs) {
        const int32_t end = std::min((band + 1) * kBandRows, triangle.box.bottom);
        for (int32_t y = std::max(band * kBandRows, triangle.box.top & ~1); y < end; y += 2)
          cover_rows(triangle, y);
      }
      if (keeps_apart_) flush();
    }
    flush();
    if (draw_.tally) draw_.tally->samples += passed_;
  }

 private:
  void cover_rows(const Triangle& triangle, int32_t y) {
    const bool conservative = pipeline_.rasteriser.conservative;
    std::array<std::array<Columns, 2>, kMostSamples> spans;
    Columns all{INT32_MAX, 0};
    for (uint32_t sample = 0; sample < canvas_.samples; ++sample) {
      for (int32_t row = 0; row < 2; ++row) {
        const Columns span = spans[sample][row] = covered_columns(
            triangle, y + row, conservative ? std::array<int8_t, 2>{} : canvas_.positions[sample],
            conservative);
        if (span.end > 0) all = {std::min(all.first, span.first), std::max(all.end, span.end)};
      }
    }
    constexpr uint32_t kRowsBetweenChecks = 4096;
    if (++rows_ % kRowsBetweenChecks == 0) run_.call.check_time();
    for (int32_t x = all.first & ~1; x < all.end; x += 2) {
      const I4 columns = I4{0, 1, 0, 1} + x;
      U4 covered{};
      for (uint32_t sample = 0; sample < canvas_.samples; ++sample) {
        const auto [upper, lower] = spans[sample];
        const I4 is_inside = (columns >= I4{upper.first, upper.first, lower.first, lower.first}) &
                             (columns < I4{upper.end, upper.end, lower.end, lower.end});
        covered |= std::bit_cast<U4>(is_inside) & (1U << sample);
      }
      if (has_any(covered))
        add_quad({.triangle = &triangle, .x = x, .y = y, .covered = covered, .alive = covered});
    }
  }

  static bool has_any(U4 masks) { return (masks[0] | masks[1] | masks[2] | masks[3]) != 0; }

  static SamplePlace place_of(const Quad& quad, uint32_t pixel, uint32_t sample) {
    return {.x = quad.x + pixel % 2,
            .y = quad.y + pixel / 2,
            .layer = quad.triangle->layer,
            .sample = sample};
  }

  // The viewport bounds what a shader writes too.
  float depth_at(const Triangle& triangle, SamplePlace place,
                 std::optional<uint32_t> lane = {}) const {
    const auto [x, y] = canvas_.positions[place.sample];
    const float depth = lane && depth_ && !tests_early_
                            ? wave_->output(depth_->location).real(*lane)
                            : static_cast<float>(triangle.depth.at(place.x + (8 + x) / 16.0,
                                                                   place.y + (8 + y) / 16.0));
    return least_of(greatest_of(depth, triangle.least_depth), triangle.greatest_depth);
  }

  void report(const Quad& quad, uint32_t pixel, uint32_t samples, FragmentResult result,
              std::optional<uint32_t> lane = {}) const {
    for (const uint32_t sample : Lanes{lens_ ? samples : 0}) {
      const SamplePlace place = place_of(quad, pixel, sample);
      lens_->decided({.place = place,
                      .geometry = &geometry_,
                      .primitive = quad.triangle->primitive,
                      .front_facing = quad.triangle->front_facing,
                      .depth = tester_.rounded(depth_at(*quad.triangle, place, lane)),
                      .result = result,
                      .wave = lane ? wave_ : nullptr,
                      .lane = lane.value_or(0)});
    }
  }

  // Only the samples in `kept` go on.
  void sift(Quad& quad, uint32_t pixel, uint32_t kept, FragmentResult failure,
            std::optional<uint32_t> lane = {}) const {
    if (lens_) report(quad, pixel, quad.alive[pixel] & ~kept, failure, lane);
    quad.alive[pixel] &= kept;
  }

  void test(Quad& quad, uint32_t pixel, std::optional<uint32_t> lane = {}) const {
    const Triangle& triangle = *quad.triangle;
    const uint8_t reference = lane && reference_ ? wave_->output(reference_->location)[*lane]
                                                 : draw_.stencil_references[!triangle.front_facing];
    for (const uint32_t sample : Lanes{quad.alive[pixel] & first_lanes(canvas_.target_samples)}) {
      const SamplePlace place = place_of(quad, pixel, sample);
      const FragmentResult result =
          tester_.apply(triangle, place, depth_at(triangle, place, lane), reference);
      if (result != FragmentResult::Passed) sift(quad, pixel, ~(1U << sample), result, lane);
    }
  }

  void add_quad(Quad quad) {
    const Triangle& triangle = *quad.triangle;
    for (uint32_t pixel = 0; lens_ && pixel < 4; ++pixel) {
      const SamplePlace place = place_of(quad, pixel, 0);
      if (triangle.culled) sift(quad, pixel, 0, FragmentResult::Culled);
      if (!triangle.scissor.holds(place.x, place.y)) sift(quad, pixel, 0, FragmentResult::Scissor);
      sift(quad, pixel, pipeline_.sample_mask, FragmentResult::SampleMask);
    }
    quad.alive &= pipeline_.sample_mask;
    for (uint32_t pixel = 0; pixel < 4 && tester_.has_tests(); ++pixel) {
      if (tests_early_) test(quad, pixel);
      for (const uint32_t sample :
           Lanes{rejects_early_ ? quad.alive[pixel] & first_lanes(canvas_.target_samples) : 0}) {
        const SamplePlace place = place_of(quad, pixel, sample);
        if (tester_.fails_depth(triangle, place, depth_at(triangle, place)))
          quad.alive[pixel] &= ~(1U << sample);
      }
    }
    for (uint32_t pixel = 0; pixel < 4 && tests_early_ && draw_.tally; ++pixel)
      passed_ += std::popcount(quad.alive[pixel]);
    if (!wave_) {
      for (uint32_t pixel = 0; lens_ && pixel < 4; ++pixel)
        report(quad, pixel, quad.alive[pixel], FragmentResult::Passed);
      return;
    }
    if (!interpolator_->runs_for_each_sample()) return queue(quad);
    for (const U4 alive = quad.alive; quad.sample < canvas_.samples; ++quad.sample) {
      quad.alive = alive & (1U << quad.sample);
      queue(quad);
    }
  }

  void queue(const Quad& quad) {
    if (!has_any(quad.alive)) return;
    quads_[queued_++] = quad;
    if (queued_ == kQuads) flush();
  }

  void flush() {
    const std::span quads = std::span(quads_).first(std::exchange(queued_, 0));
    if (quads.empty()) return;
    Mask real = 0;
    for (uint32_t lane = 0; lane < quads.size() * 4; ++lane)
      real |= quads[lane / 4].alive[lane % 4] ? only_lane(lane) : 0;
    interpolator_->fill(*wave_, quads);
    const Mask lanes =
        wave_->shader().uses_quads || run_.call.watcher ? first_lanes(quads.size() * 4) : real;
    wave_->run_all(lanes, lanes & ~real);
    const Flushing flushing(true);
    for (const uint32_t lane : Lanes{real}) finish(quads[lane / 4], lane);
  }

  U4 output_of(uint32_t slot, uint32_t lane) const {
    const Row* const rows = &wave_->output(slot * 4);
    return U4{rows[0][lane], rows[1][lane], rows[2][lane], rows[3][lane]};
  }

  void finish(Quad& quad, uint32_t lane) {
    const uint32_t pixel = lane % 4;
    if (has_lane(wave_->helpers(), lane))
      return sift(quad, pixel, 0, FragmentResult::Discard, lane);
    if (coverage_)
      sift(quad, pixel, wave_->output(coverage_->location)[lane], FragmentResult::SampleMask, lane);
    if (pipeline_.alpha_to_coverage && !coverage_)
      sift(quad, pixel,
           first_lanes(std::lround(saturated(wave_->output(kAlpha).real(lane)) *
                                   static_cast<float>(canvas_.samples))),
           FragmentResult::SampleMask, lane);
    if (!tests_early_ && tester_.has_tests()) test(quad, pixel, lane);
    if (draw_.tally && !tests_early_) passed_ += std::popcount(quad.alive[pixel]);
    // With forced samples, any that is left writes the whole pixel.
    const Mask written = canvas_.samples == canvas_.target_samples || !quad.alive[pixel]
                             ? quad.alive[pixel]
                             : first_lanes(canvas_.target_samples);
    for (const uint32_t slot : Lanes{slots_}) {
      const View& target = *draw_.targets[slot];
      for (const uint32_t sample : Lanes{written})
        merge_colour(pipeline_.blends[slot], *target.codec, output_of(slot, lane),
                     output_of(1, lane), draw_.blend_factor,
                     texel_in(target, place_of(quad, pixel, sample)));
    }
    if (lens_) report(quad, pixel, written, FragmentResult::Passed, lane);
  }

  const DrawRun& run_;
  const Draw& draw_;
  const Pipeline& pipeline_;
  const Canvas& canvas_;
  const Geometry& geometry_;
  const DepthTester tester_;
  Lens* const lens_;

  Wave* wave_ = nullptr;
  std::optional<Interpolator> interpolator_;
  // The shader's outputs.
  const ir::Element* depth_ = nullptr;
  const ir::Element* coverage_ = nullptr;
  const ir::Element* reference_ = nullptr;
  Mask slots_ = 0;
  bool tests_early_ = true;
  bool rejects_early_ = false;
  bool keeps_apart_ = false;  // No wave has two primitives.

  std::array<Quad, kQuads> quads_;
  size_t queued_ = 0;
  uint64_t rows_ = 0;
  uint64_t passed_ = 0;
};

}  // namespace

void rasterise(const DrawRun& run, const Geometry& primitives) {
  constexpr int64_t kPixelsWorthSharing = 4096;
  const Canvas canvas(run.draw);
  const std::vector<Triangle> triangles = set_up_triangles(run, canvas, primitives);
  if (triangles.empty()) return;
  int64_t pixels = 0;
  for (const Triangle& each : triangles)
    pixels += int64_t{each.box.right - each.box.left} * (each.box.bottom - each.box.top);
  const bool shares = run.call.may_share_out(run.pipeline.shader(Stage::Pixel)) &&
                      !(run.draw.lens && run.draw.lens->window);
  const auto jobs = static_cast<int32_t>(
      shares ? std::clamp<int64_t>(pixels / kPixelsWorthSharing, 1, 2 * run.workers.count()) : 1);
  run.workers.run(jobs, true, [&](Desk& desk, uint64_t job) {
    PixelStage(run, canvas, primitives, desk).run(triangles, job, jobs);
  });
}

}  // namespace fp::cpu
