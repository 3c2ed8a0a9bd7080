#include "cpu/interpolator.h"

#include <algorithm>

namespace fp::cpu {
namespace {

F4 same_bits(uint32_t bits) { return as_floats(U4{bits, bits, bits, bits}); }

}  // namespace

bool is_same_semantic(const ir::Element& first, const ir::Element& second) {
  return first.index == second.index &&
         std::ranges::equal(first.semantic, second.semantic,
                            [](char a, char b) { return (a | ' ') == (b | ' '); });
}

// Stages agree in their semantics, and in their registers unless one is a mesh shader.
Link link_for(const Geometry& geometry, const ir::Element& input, uint32_t component) {
  using enum ir::System;
  Link link{.location = input.location + component,
            .from = Link::From::System,
            .source = component,
            .element = &input};
  if (std::ranges::contains(std::array{Position, FrontFacing, Sample, Barycentrics, Coverage,
                                       InnerCoverage, ShadingRate, View},
                            input.system))
    return link;
  for (const auto& [from, outputs] : {std::pair(Link::From::Vertices, &geometry.maker->outputs),
                                      {Link::From::Primitive, &geometry.maker->patch}}) {
    if (from == Link::From::Primitive && geometry.primitive_stride == 0) continue;
    for (const ir::Element& output : *outputs) {
      if (output.stream == geometry.stream && is_same_semantic(input, output) &&
          component < output.components)
        return {.location = link.location,
                .from = from,
                .source = output.location + component,
                .element = &input};
    }
  }
  if (input.system == None && link.location < geometry.stride)
    return {.location = link.location, .source = link.location, .element = &input};
  return link;
}

bool wants_each_sample(const Program& program) {
  return program.systems[std::to_underlying(ir::System::Sample)] ||
         std::ranges::any_of(program.module.inputs, [](const ir::Element& input) {
           return input.spot == ir::Spot::Sample || input.system == ir::System::Sample;
         });
}

Interpolator::Interpolator(const DrawRun& run, const Canvas& canvas, const Geometry& geometry,
                           const Program& program)
    : run_(run), canvas_(canvas), geometry_(geometry) {
  runs_for_each_sample_ = canvas.samples > 1 && wants_each_sample(program);
  reads_systems_ = program.systems.any() || run.call.watcher;
  for (const ir::Element& input : program.module.inputs) {
    for (uint32_t component = 0; component < input.components; ++component) {
      const Link& link = all_.emplace_back(link_for(geometry, input, component));
      if (program.inputs[link.location]) read_[std::to_underlying(input.spot)].push_back(link);
    }
  }
}

// `right` and `down` are from each pixel's centre.
Interpolator::Weights Interpolator::weights_at(const Quad& quad, F4 right, F4 down) const {
  const Triangle& triangle = *quad.triangle;
  right += F4{0, 1, 0, 1};
  down += F4{0, 0, 1, 1};
  const double x = quad.x + 0.5, y = quad.y + 0.5;
  const auto on = [&](const Plane& plane) {
    return static_cast<float>(plane.at(x, y)) +
           (static_cast<float>(plane.across) * right + static_cast<float>(plane.down) * down);
  };
  const F4 w = 1 / on(triangle.inverse_w);
  return {.x = right + static_cast<float>(x),
          .y = down + static_cast<float>(y),
          .w = w,
          .perspective = {on(triangle.perspective[0]) * w, on(triangle.perspective[1]) * w},
          .linear = {on(triangle.linear[0]), on(triangle.linear[1])}};
}

// The centroid is the centre of a pixel that is covered whole, and else its first covered sample.
Interpolator::Weights Interpolator::weights_for(const Quad& quad, ir::Spot spot) const {
  F4 right{}, down{};
  for (int pixel = 0; pixel < 4 && spot != ir::Spot::Centre; ++pixel) {
    const uint32_t covered = quad.covered[pixel];
    if (!runs_for_each_sample_ && (covered == 0 || covered == first_lanes(canvas_.samples)))
      continue;
    const auto [x, y] =
        canvas_.positions[runs_for_each_sample_ ? quad.sample : std::countr_zero(covered)];
    right[pixel] = static_cast<float>(x) / 16;
    down[pixel] = static_cast<float>(y) / 16;
  }
  return weights_at(quad, right, down);
}

F4 Interpolator::value_of(const Link& link, const Quad& quad, const Weights& weights) const {
  const Triangle& triangle = *quad.triangle;
  if (link.from == Link::From::System) return system_value(link, quad, weights);
  if (link.from == Link::From::Primitive)
    return same_bits(
        geometry_.primitive_words[size_t{triangle.primitive} * geometry_.primitive_stride +
                                  link.source]);
  const uint32_t first = triangle.corners[0][link.source],
                 second = triangle.corners[1][link.source],
                 third = triangle.corners[2][link.source];
  if (link.element->interpolation == ir::Interpolation::Flat || (first == second && first == third))
    return same_bits(run_.pipeline.rasteriser.last_provokes ? third : first);
  const std::array<F4, 2>& of = link.element->interpolation == ir::Interpolation::Linear
                                    ? weights.linear
                                    : weights.perspective;
  return same_bits(first) + (of[0] * (same_bits(second) - same_bits(first)) +
                             of[1] * (same_bits(third) - same_bits(first)));
}

F4 Interpolator::system_value(const Link& link, const Quad& quad, const Weights& weights) const {
  const Triangle& triangle = *quad.triangle;
  switch (link.element->system) {
    case ir::System::Position: {
      if (link.source != 2)
        return link.source == 0 ? weights.x : link.source == 1 ? weights.y : weights.w;
      F4 depths;
      for (int pixel = 0; pixel < 4; ++pixel)
        depths[pixel] = static_cast<float>(triangle.depth.at(weights.x[pixel], weights.y[pixel]));
      return depths;
    }
    case ir::System::Barycentrics: {
      const std::array<F4, 2>& of = link.element->interpolation == ir::Interpolation::Linear
                                        ? weights.linear
                                        : weights.perspective;
      return link.source == 0 ? 1 - of[0] - of[1] : of[link.source > 1];
    }
    case ir::System::FrontFacing: return same_bits(triangle.front_facing ? UINT32_MAX : 0);
    case ir::System::Primitive: return same_bits(geometry_.origins[triangle.primitive].primitive);
    case ir::System::Sample: return same_bits(quad.sample);
    case ir::System::View: return same_bits(run_.view);
    default: return F4{};
  }
}

void Interpolator::name_pixels(Wave& wave, uint32_t index) const {
  using enum ir::System;
  const Quad& quad = quads_[index];
  const Triangle& triangle = *quad.triangle;
  const Origin origin = geometry_.origins[triangle.primitive];
  wave.system(Thread).quad(index) = as_floats(U4{0, 1, 0, 1} + static_cast<uint32_t>(quad.x));
  wave.system(Thread + 1).quad(index) = as_floats(U4{0, 0, 1, 1} + static_cast<uint32_t>(quad.y));
  wave.system(Sample).quad(index) = same_bits(quad.sample);
  wave.system(SampleCount).quad(index) = same_bits(canvas_.samples);
  wave.system(Primitive).quad(index) = same_bits(origin.primitive);
  wave.system(Instance).quad(index) = same_bits(origin.instance);
  wave.system(Coverage).quad(index) = as_floats(quad.covered & run_.pipeline.sample_mask);
  for (uint32_t pixel = 0; pixel < 4; ++pixel) {
    const int64_t x = (quad.x + pixel % 2) * kSubpixels + kSubpixels / 2,
                  y = (quad.y + pixel / 2) * kSubpixels + kSubpixels / 2;
    wave.system(InnerCoverage)[index * 4 + pixel] =
        run_.pipeline.rasteriser.conservative &&
        std::ranges::all_of(triangle.edges, [&](const Edge& edge) {
          return edge.a * x + edge.b * y + edge.c >= uncertain_reach(edge);
        });
  }
}

void Interpolator::fill(Wave& wave, std::span<const Quad> quads) {
  quads_ = quads;
  wave.host = this;
  for (uint32_t index = 0; index < quads.size(); ++index) {
    if (reads_systems_) name_pixels(wave, index);
    for (uint32_t spot = 0; spot < read_.size(); ++spot) {
      if (read_[spot].empty()) continue;
      const Weights weights = weights_for(quads[index], static_cast<ir::Spot>(spot));
      for (const Link& link : read_[spot])
        wave.input(link.location).quad(index) = value_of(link, quads[index], weights);
    }
  }
}

uint32_t Interpolator::evaluate(uint32_t lane, uint32_t location, ir::Evaluation where,
                                uint32_t first, uint32_t second) {
  const auto link = std::ranges::find(all_, location, &Link::location);
  if (link == all_.end() || lane / 4 >= quads_.size()) return 0;
  const Quad& quad = quads_[lane / 4];
  if (where == ir::Evaluation::Corner && link->from == Link::From::Vertices)
    return quad.triangle->corners[std::min(first, 2U)][link->source];
  // An offset has four bits and a sign among them.
  const auto sixteenths = [](uint32_t bits) { return static_cast<int8_t>(((bits & 15) ^ 8) - 8); };
  const auto [x, y] = where == ir::Evaluation::Offset
                          ? std::array{sixteenths(first), sixteenths(second)}
                          : canvas_.positions[first < canvas_.samples ? first : 0];
  const Weights weights = where == ir::Evaluation::Centroid
                              ? weights_for(quad, ir::Spot::Centroid)
                              : weights_at(quad, all_of(static_cast<float>(x) / 16),
                                           all_of(static_cast<float>(y) / 16));
  return as_bits(value_of(*link, quad, weights))[lane % 4];
}

}  // namespace fp::cpu
