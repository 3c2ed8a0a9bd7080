#include "judge/draws.h"

#include "base/error.h"

namespace fp::judge {

void DrawJudge::note_targets(const cpu::Draw& draw) {
  const auto note = [&](const cpu::View* view) {
    for (const cpu::Level& level : view ? view->levels : std::span<const cpu::Level>())
      drawn_[view->resource].insert(level.subresource);
  };
  const cpu::Tests& tests = draw.pipeline->tests;
  std::ranges::for_each(draw.targets, note);
  if (tests.tests_depth && tests.writes_depth && !draw.depth_is_read_only) note(draw.depth);
  if (tests.tests_stencil && !draw.stencil_is_read_only) note(draw.stencil);
}

void DrawJudge::run(cpu::Draw draw, const cpu::Call& call, cpu::Workers& workers,
                    JudgedTarget target, const Author& author) {
  const cpu::Pipeline& pipeline = *draw.pipeline;
  note_targets(draw);
  const SampleMerger merger(draw, target, precision_);
  if (!merger.has_effect() || !pipeline.rasterised_stream) return;
  for (const Stage stage : {Stage::Hull, Stage::Geometry, Stage::Mesh}) {
    if (pipeline.shader(stage)) unknowable("the judge lacks draws with a {}", stage_words(stage));
  }
  for (const Stage stage : {Stage::Vertex, Stage::Pixel}) {
    if (pipeline.shader(stage) && pipeline.shader(stage)->writes_resources)
      unknowable("the judge lacks draws whose shaders write to resources");
  }
  if (pipeline.rasteriser.forced_samples > 1 || draw.topology > cpu::Topology::TriangleFan)
    unknowable("the judge lacks forced counts of samples, and primitives with neighbours");
  if (target.view->codec->bytes != samples_.element_bytes)
    unknowable("the judge lacks targets of no known format");
  const Running running{.draw = draw,
                        .call = call,
                        .workers = workers,
                        .target = target,
                        .author = author,
                        .merger = merger};
  running_ = &running;
  cpu::Call watched = call;
  watched.watcher = this;
  draw.lens = this;
  draw.tally = nullptr;
  cpu::draw(draw, watched, workers);
  running_ = nullptr;
}

void DrawJudge::began(const cpu::Wave& plain, cpu::Mask lanes) {
  auto& [shadow, wave] = for_vertices_;
  cpu::Call call = running_->call;
  call.watcher = &shadow;
  wave.load(plain.shader(), 0, call);
  shadow.attach(wave);
  for (uint32_t each = 0; each < std::to_underlying(ir::System::Count); ++each)
    wave.system(static_cast<ir::System>(each)) = plain.system(static_cast<ir::System>(each));
  for (uint32_t location = 0; location < ir::kLocations; ++location) {
    if (wave.program().inputs[location]) wave.input(location) = plain.input(location);
  }
  view_ = plain.system(ir::System::View)[0];
  for (const cpu::Attribute& attribute : running_->draw.pipeline->attributes) {
    for (uint32_t i = 0; attribute.codec->type <= ChannelType::Snorm && i < attribute.components;
         ++i) {
      for (const uint32_t lane : cpu::Lanes{lanes}) {
        const double value = plain.input(attribute.location + i).real(lane);
        const double error = std::abs(value) == 1 ? 0 : 2 * precision_.unit * std::abs(value);
        shadow.input(wave, attribute.location + i)
            .set(lane, Bounds::within(Span::around(value, error)));
      }
    }
  }

  const size_t stride = cpu::stride_for(plain.module().outputs), first = vertices_.size();
  vertices_.resize(first + std::popcount(lanes) * stride);
  shadow.choices.begin(cpu::kLanes, 1);
  bool is_first = true;
  for (cpu::Mask running = lanes; running != 0; is_first = false) {
    wave.run_all(running);
    for (const uint32_t lane : cpu::Lanes{running}) {
      for (uint32_t location = 0; location < stride; ++location) {
        Bounds& kept = vertices_[first + lane * stride + location];
        const Bounds found = shadow.output(wave, location, lane);
        // Two integers have nothing between them.
        const bool differs_as_integer =
            !kept.is_real && !found.is_real && kept.bits != found.bits &&
            !std::isnormal(std::bit_cast<float>(kept.bits | found.bits));
        kept = is_first             ? found
               : differs_as_integer ? Bounds::unknown(Doubt::Ways)
                                    : kept.with(found);
      }
      samples_.incomplete =
          either(samples_.incomplete,
                 shadow.fate(wave, lane).is_lost ? Doubt::None : shadow.fate(wave, lane).doubt);
    }
    const cpu::Mask ran = shadow.choices.next() ? running : 0;
    running = 0;
    for (const uint32_t lane : cpu::Lanes{ran})
      running |= shadow.choices.runs_again(lane) ? cpu::only_lane(lane) : 0;
  }
  for (const uint32_t lane : cpu::Lanes{lanes}) {
    if (shadow.choices.is_cut_short(lane))
      samples_.incomplete = either(samples_.incomplete, Doubt::Ways);
  }
}

bool DrawJudge::handed_on(const cpu::Geometry& geometry) {
  const cpu::Draw& draw = running_->draw;
  const cpu::Canvas canvas(draw);
  std::vector<Facet> facets;
  int64_t pixels = 0;
  for (size_t primitive = 0; primitive < geometry.primitives(); ++primitive) {
    Facet::Corners corners;
    for (uint32_t corner = 0; corner < corners.size(); ++corner) {
      const size_t vertex =
          geometry.indices[primitive * geometry.corners + std::min(corner, geometry.corners - 1)];
      corners[corner] = &vertices_[vertex * geometry.stride];
    }
    Facet facet(draw, canvas, geometry, corners, view_, precision_);
    if (facet.kind == Facet::Kind::Lost) samples_.incomplete = Doubt::Primitive;
    if (facet.kind == Facet::Kind::Lost || facet.kind == Facet::Kind::Unseen || facet.box.empty())
      continue;
    facet.origin = geometry.origins[primitive];
    pixels += int64_t{facet.box.right - facet.box.left} * (facet.box.bottom - facet.box.top);
    facets.push_back(std::move(facet));
  }
  constexpr int64_t kPixelsWorthSharing = 1024;
  const auto shares = static_cast<int32_t>(std::min<int64_t>(
      (pixels + kPixelsWorthSharing - 1) / kPixelsWorthSharing, running_->workers.count()));
  while (std::cmp_less(for_pixels_.size(), shares)) for_pixels_.emplace_back(precision_, drawn_);
  const FragmentJob job{.draw = draw,
                        .call = running_->call,
                        .canvas = canvas,
                        .geometry = geometry,
                        .merger = running_->merger,
                        .target = running_->target,
                        .samples = samples_,
                        .author = running_->author,
                        .view = view_};
  running_->workers.run(shares, /*in_parallel=*/true, [&](cpu::Desk&, uint64_t share) {
    shade_facets(job, facets, for_pixels_[share], static_cast<int32_t>(share), shares);
  });
  vertices_.clear();
  return false;
}

}  // namespace fp::judge
