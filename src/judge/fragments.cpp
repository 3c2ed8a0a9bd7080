#include "judge/fragments.h"

#include "cpu/merger.h"

namespace fp::judge {
namespace {

using cpu::Lanes;
using cpu::Mask;
using ir::System;

constexpr int32_t kRowsInBand = 8;

class FacetShader {
 public:
  FacetShader(const FragmentJob& job, Easel& easel)
      : job_(job),
        canvas_(job.canvas),
        pipeline_(*job.draw.pipeline),
        shadow_(easel.shadow),
        wave_(easel.wave),
        call_(job.call) {
    const cpu::Shader* shader = pipeline_.shader(Stage::Pixel);
    if (!shader) return;
    const ir::Module& module = shader->module;
    depth_ = ir::element_for(module.outputs, System::Depth);
    coverage_ = ir::element_for(module.outputs, System::Coverage);
    reference_ = ir::element_for(module.outputs, System::StencilReference);
    shades_ = job.target.slot || depth_ || coverage_ || reference_ || shader->discards ||
              pipeline_.alpha_to_coverage;
    if (!shades_) return;
    call_.watcher = &shadow_;
    wave_.load(*shader, 0, call_);
    for (const ir::Element& input : module.inputs) {
      for (uint32_t component = 0; component < input.components; ++component) {
        if (wave_.program().inputs[input.location + component])
          links_.push_back(cpu::link_for(job.geometry, input, component));
      }
    }
    by_sample_ = canvas_.samples > 1 && cpu::wants_each_sample(wave_.program());
  }

  void run(std::span<const Facet> facets, int32_t share, int32_t shares) {
    for (const Facet& facet : facets) {
      if (facet.kind == Facet::Kind::Smear) flush();
      for (int32_t y = facet.box.top & ~1; y < facet.box.bottom; y += 2) {
        if (y / kRowsInBand % shares != share) continue;
        const auto [first, end] = facet.columns_from(y);
        for (int32_t x = first & ~1; x < end; x += 2) add_quad(facet, x, y);
      }
    }
    flush();
  }

 private:
  struct Pixel {
    // A bit for each sample.
    uint32_t sure = 0;
    uint32_t maybe = 0;
    uint32_t wanted = 0;
  };

  struct Quad {
    const Facet* facet = nullptr;
    int32_t x = 0;
    int32_t y = 0;
    uint32_t sample = 0;  // Where the shader runs for each.
    std::array<Pixel, 4> pixels;

    cpu::SamplePlace place(uint32_t pixel, uint32_t index) const {
      return {.x = x + pixel % 2, .y = y + pixel / 2, .layer = facet->layer, .sample = index};
    }
  };

  std::array<double, 2> point_of(cpu::SamplePlace place) const {
    const auto [x, y] = canvas_.positions[place.sample];
    return {place.x + (8 + x) / 16.0, place.y + (8 + y) / 16.0};
  }

  Sample* sample_at(cpu::SamplePlace place) const {
    return job_.samples.at(cpu::texel_in(*job_.target.view, place));
  }

  void add_quad(const Facet& facet, int32_t left, int32_t top) {
    Quad quad{.facet = &facet, .x = left, .y = top};
    bool is_wanted = false;
    for (uint32_t pixel = 0; pixel < 4; ++pixel) {
      if (!facet.box.holds(left + pixel % 2, top + pixel / 2)) continue;
      for (const uint32_t index :
           Lanes{pipeline_.sample_mask & cpu::first_lanes(canvas_.samples)}) {
        const cpu::SamplePlace place = quad.place(pixel, index);
        Sample* const sample = sample_at(place);
        if (!sample) continue;
        if (facet.kind == Facet::Kind::Smear) {
          job_.merger.smear(*sample, place);
          continue;
        }
        const auto [x, y] = point_of(place);
        if (facet.cover(x, y) == Cover::No ||
            (!depth_ && job_.merger.surely_fails(*sample, place, clamped_depth(facet, x, y))))
          continue;
        quad.pixels[pixel].wanted |= 1U << index;
        is_wanted = true;
      }
    }
    if (!is_wanted) return;
    for (uint32_t pixel = 0; pixel < 4; ++pixel) {
      for (uint32_t index = 0; index < canvas_.samples; ++index) {
        const auto [x, y] = point_of(quad.place(pixel, index));
        const Cover cover = facet.cover(x, y);
        if (cover != Cover::No)
          (cover == Cover::Yes ? quad.pixels[pixel].sure : quad.pixels[pixel].maybe) |= 1U << index;
      }
    }
    if (!by_sample_) return queue(quad);
    for (Quad one = quad; one.sample < canvas_.samples; ++one.sample) {
      for (const auto [own, all] : std::views::zip(one.pixels, quad.pixels))
        own.wanted = all.wanted & 1U << one.sample;
      if (std::ranges::any_of(one.pixels, &Pixel::wanted)) queue(one);
    }
  }

  static Span clamped_depth(const Facet& facet, double x, double y) {
    return facet.depth(x, y).clamped(facet.depth_limits.least, facet.depth_limits.most);
  }

  void queue(const Quad& quad) {
    quads_.push_back(quad);
    if (quads_.size() == cpu::kQuads) flush();
  }

  // Under multisampling a GPU has some freedom in where it takes an input.
  Weights weights_for(const Quad& quad, uint32_t pixel, ir::Spot spot) const {
    const Pixel& own = quad.pixels[pixel];
    const cpu::SamplePlace place = quad.place(pixel, quad.sample);
    const auto [x, y] = by_sample_ ? point_of(place) : std::array{place.x + 0.5, place.y + 0.5};
    const bool is_whole = own.sure == cpu::first_lanes(canvas_.samples);
    const bool is_free =
        canvas_.samples > 1 &&
        (by_sample_                   ? spot != ir::Spot::Sample
         : spot == ir::Spot::Centroid ? !is_whole || shadow_.precision.leaves_undefined()
                                      : false);
    const Cover cover = is_whole                            ? Cover::Yes
                        : canvas_.samples == 1 && own.maybe ? Cover::Maybe
                                                            : Cover::No;
    return is_free ? quad.facet->weights(place.x + 0.5, place.y + 0.5, 0.5, cover)
                   : quad.facet->weights(x, y, 0, cover);
  }

  Bounds system_input(const cpu::Link& link, const Quad& quad, uint32_t pixel,
                      const Weights& weights) const {
    const Facet& facet = *quad.facet;
    const cpu::SamplePlace place = quad.place(pixel, quad.sample);
    const std::array<double, 2> point =
        by_sample_ ? point_of(place) : std::array{place.x + 0.5, place.y + 0.5};
    switch (link.element->system) {
      case System::Position: {
        const double leeway =
            canvas_.samples > 1 && link.element->spot == ir::Spot::Centroid ? 0.5 : 0;
        if (link.source < 2) return Bounds::within(Span::around(point[link.source], leeway));
        return link.source == 2 ? Bounds::within(facet.depth(point[0], point[1]))
                                : facet.interpolated(weights, facet.position + 3,
                                                     ir::Interpolation::Perspective);
      }
      case System::Barycentrics: return Bounds::unknown(Doubt::Input);
      case System::FrontFacing:
        return facet.is_sliver(point[0], point[1])
                   ? Bounds::unknown(Doubt::Primitive)
                   : Bounds::exactly(facet.is_front ? UINT32_MAX : 0);
      case System::Primitive: return Bounds::exactly(facet.origin.primitive);
      case System::Sample: return Bounds::exactly(quad.sample);
      case System::View: return Bounds::exactly(job_.view);
      case System::None: return Bounds::unknown(Doubt::Undefined);
      default: return {};
    }
  }

  void fill(uint32_t lane) {
    const Quad& quad = quads_[lane / 4];
    const Facet& facet = *quad.facet;
    const Pixel& pixel = quad.pixels[lane % 4];
    wave_.system(System::Sample)[lane] = quad.sample;
    wave_.system(System::SampleCount)[lane] = canvas_.samples;
    wave_.system(System::Primitive)[lane] = facet.origin.primitive;
    wave_.system(System::Instance)[lane] = facet.origin.instance;
    wave_.system(System::View)[lane] = job_.view;
    wave_.system(System::Coverage)[lane] = (pixel.sure | pixel.maybe) & pipeline_.sample_mask;
    if (pixel.maybe != 0 && canvas_.samples > 1)
      shadow_.system(wave_, System::Coverage).set(lane, Bounds::unknown(Doubt::Ways));
    std::array<std::optional<Weights>, 3> by_spot;
    for (const cpu::Link& link : links_) {
      std::optional<Weights>& weights = by_spot[std::to_underlying(link.element->spot)];
      if (!weights) weights = weights_for(quad, lane % 4, link.element->spot);
      const Bounds value =
          link.from == cpu::Link::From::Vertices
              ? facet.interpolated(*weights, link.source, link.element->interpolation)
              : system_input(link, quad, lane % 4, *weights);
      shadow_.input(wave_, link.location).set(lane, value);
      wave_.input(link.location)[lane] =
          value.word().value_or(std::bit_cast<uint32_t>(static_cast<float>(value.span.middle())));
    }
  }

  Shaded shaded_in(uint32_t lane) const {
    const Fate fate = shadow_.fate(wave_, lane);
    const auto output = [&](const ir::Element* element) {
      return element ? std::optional(shadow_.output(wave_, element->location, lane)) : std::nullopt;
    };
    const bool may_discard = fate.is_lost && wave_.shader().discards;
    Shaded made{.stays = may_discard                            ? Cover::Maybe
                         : cpu::has_lane(wave_.helpers(), lane) ? Cover::No
                                                                : Cover::Yes,
                .doubt = may_discard ? fate.doubt : Doubt::None,
                .depth = output(depth_),
                .coverage = output(coverage_),
                .reference = output(reference_)};
    if (pipeline_.alpha_to_coverage) made.alpha = shadow_.output(wave_, kAlpha, lane);
    for (uint32_t channel = 0; job_.target.slot && channel < 4; ++channel) {
      made.colour[channel] = shadow_.output(wave_, *job_.target.slot * 4 + channel, lane);
      made.second[channel] = shadow_.output(wave_, 4 + channel, lane);
    }
    return made;
  }

  void shade(Mask wanted) {
    const uint32_t in_team = wave_.shader().threads_meet ? 4 : 1;
    const Mask lanes = cpu::whole_runs(wanted, in_team);
    shadow_.attach(wave_);
    Mask helpers = 0;
    for (const uint32_t lane : Lanes{lanes}) {
      fill(lane);
      const Pixel& pixel = quads_[lane / 4].pixels[lane % 4];
      helpers |= (pixel.sure | pixel.maybe) == 0 ? cpu::only_lane(lane) : 0;
    }
    Choices& choices = shadow_.choices;
    choices.begin(cpu::kLanes, in_team);
    for (Mask running = lanes; running != 0;) {
      wave_.run_all(running, helpers & running);
      for (const uint32_t lane : Lanes{running & wanted}) {
        ways_[lane].push_back(shaded_in(lane));
        doubts_[lane] = either(doubts_[lane], shadow_.fate(wave_, lane).doubt);
      }
      const Mask ran = choices.next() ? running : 0;
      running = 0;
      for (const uint32_t lane : Lanes{ran})
        running |= choices.runs_again(lane) ? cpu::only_lane(lane) : 0;
    }
    for (const uint32_t lane : Lanes{wanted}) {
      if (choices.is_cut_short(lane)) doubts_[lane] = either(doubts_[lane], Doubt::Ways);
    }
  }

  void flush() {
    Mask wanted = 0;
    for (uint32_t lane = 0; lane < quads_.size() * 4; ++lane) {
      wanted |= quads_[lane / 4].pixels[lane % 4].wanted ? cpu::only_lane(lane) : 0;
      ways_[lane].resize(shades_ ? 0 : 1);
      doubts_[lane] = Doubt::None;
    }
    if (wanted == 0) return;
    call_.check_time();
    if (shades_) shade(wanted);
    for (const uint32_t lane : Lanes{wanted}) {
      const Quad& quad = quads_[lane / 4];
      for (const uint32_t index : Lanes{quad.pixels[lane % 4].wanted}) merge(quad, lane, index);
    }
    quads_.clear();
  }

  void merge(const Quad& quad, uint32_t lane, uint32_t index) {
    const Facet& facet = *quad.facet;
    const cpu::SamplePlace place = quad.place(lane % 4, index);
    const auto [x, y] = point_of(place);
    Fragment fragment{
        .place = place,
        .cover = cpu::has_lane(quad.pixels[lane % 4].sure, index) ? Cover::Yes : Cover::Maybe,
        .depth = facet.depth(x, y),
        .depth_limits = facet.depth_limits,
        .is_front = facet.is_front,
        .ways = ways_[lane],
        .author = job_.author};
    fragment.author.layer = facet.layer;
    fragment.author.thread = {.stage = Stage::Pixel,
                              .id = {place.x, place.y, 0},
                              .instance = facet.origin.instance,
                              .primitive = facet.origin.primitive,
                              .sample = index};
    Sample& sample = *sample_at(place);
    const bool may_turn = pipeline_.tests.tests_stencil && facet.is_sliver(x, y);
    sample.incomplete = either(sample.incomplete, may_turn ? Doubt::Primitive : doubts_[lane]);
    job_.merger.merge(sample, fragment);
  }

  const FragmentJob& job_;
  const cpu::Canvas& canvas_;
  const cpu::Pipeline& pipeline_;
  Shadow& shadow_;
  cpu::Wave& wave_;
  cpu::Call call_;

  // The shader's outputs.
  const ir::Element* depth_ = nullptr;
  const ir::Element* coverage_ = nullptr;
  const ir::Element* reference_ = nullptr;
  bool shades_ = false;
  bool by_sample_ = false;
  std::vector<cpu::Link> links_;

  std::vector<Quad> quads_;
  std::array<std::vector<Shaded>, cpu::kLanes> ways_;
  std::array<Doubt, cpu::kLanes> doubts_{};
};

}  // namespace

void shade_facets(const FragmentJob& job, std::span<const Facet> facets, Easel& easel,
                  int32_t share, int32_t shares) {
  FacetShader(job, easel).run(facets, share, shares);
}

}  // namespace fp::judge
