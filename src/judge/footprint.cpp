#include "judge/footprint.h"

#include <numbers>

#include "cpu/texel_places.h"

namespace fp::judge {
namespace {

// A GPU may take anything from a slope's largest component to the root of 2 times their sum for its
// length.
Span length_of(const Spans& slope) {
  Span length;
  for (const Span& each : slope) {
    length.least = std::max(length.least, each.nearest());
    length.most += std::numbers::sqrt2 * each.farthest();
  }
  return length;
}

bool project(Footprint& made, std::array<Spans, 2>& slopes, const Precision& precision) {
  const Spans direction = made.place;
  made.face = cpu::face_for({static_cast<float>(direction[0].middle()),
                             static_cast<float>(direction[1].middle()),
                             static_cast<float>(direction[2].middle())});
  const cpu::Face& face = cpu::kFaces[made.face];
  const Span major = direction[face.major];
  if (major.holds(0)) return false;
  const Span half = Span{major.nearest(), major.farthest()}.inverse() * 0.5;
  const auto on_face = [&](Span u, Span v) {
    return Spans{u * half * face.u_sign, v * half * face.v_sign, Span{}};
  };
  made.place = on_face(direction[face.u], direction[face.v]);
  for (Span& each : std::span(made.place).first(2)) {
    each = (each + 0.5).widened(precision.elementary);
    if (each.least < -0.05 || each.most > 1.05) return false;
  }
  for (Spans& slope : slopes) {
    const Span outward = slope[face.major] * major.inverse();
    slope = on_face(slope[face.u] - direction[face.u] * outward,
                    slope[face.v] - direction[face.v] * outward);
  }
  return true;
}

// The slopes are in texels. A GPU may round the ratio of anisotropy up to a power of two, and need
// not find the ellipse's own axes.
Span anisotropic_length(const std::array<Spans, 2>& slopes, double most_ratio, bool is_lenient) {
  const Span x = length_of(slopes[0]), y = length_of(slopes[1]);
  const Span major{std::max(x.least, y.least), std::max(x.most, y.most)};
  const Span area = slopes[0][0] * slopes[1][1] - slopes[0][1] * slopes[1][0];
  const double minor = major.most > 0 ? area.nearest() / major.most : 0;
  return {std::max(minor / 2, major.least / most_ratio),
          is_lenient ? major.most : std::max(std::min(x.most, y.most), major.most / most_ratio)};
}

Span level_from(std::array<Spans, 2> slopes, const ir::Op& op, const cpu::Level& top,
                const cpu::Sampler& sampler, const Precision& precision, Footprint& made) {
  const bool is_cube = ir::is_cube(op.shape);
  const std::array<double, 3> size{static_cast<double>(top.width), static_cast<double>(top.height),
                                   static_cast<double>(top.depth)};
  const std::array<Spans, 2> unscaled = slopes;
  for (Spans& slope : slopes) {
    for (uint32_t axis = 0; axis < size.size(); ++axis)
      slope[axis] = slope[axis] * (axis < ir::axes_of(op.shape) ? size[axis] : 0);
  }
  const Span x = length_of(slopes[0]), y = length_of(slopes[1]);
  Span length{std::max(x.least, y.least), std::max(x.most, y.most)};
  if (sampler.anisotropy > 1 && ir::axes_of(op.shape) > 1 && length.most > 1) {
    length = anisotropic_length(slopes, sampler.anisotropy, precision.is_lenient)
                 .with(is_cube || op.shape == ir::Shape::Volume ? length : Span::none());
    for (uint32_t axis = 0; axis < made.reach.size(); ++axis) {
      const double across = unscaled[0][axis].farthest(), down = unscaled[1][axis].farthest();
      made.reach[axis] = precision.is_lenient ? across + down : std::hypot(across, down) / 2;
    }
  }
  // The pixels of a quad may each take their own face of a cube.
  return Span{std::log2(length.least), std::log2(length.most)}.widened(
      is_cube && precision.is_lenient ? 1 : 0);
}

}  // namespace

std::optional<Footprint> footprint_of(const ir::Op& op, const SampleSpans& given,
                                      const cpu::View& view, const cpu::Sampler& sampler,
                                      const Precision& precision) {
  Footprint made{.place = given.place};
  std::array<Spans, 2> slopes = given.slopes;
  if (ir::is_cube(op.shape) && !project(made, slopes, precision)) return std::nullopt;
  const auto how = op.as<ir::Sampling>();
  if (how == ir::Sampling::Gather) return made;
  constexpr double kFar = 256;
  const Span base = how == ir::Sampling::Level
                        ? Span{}
                        : level_from(slopes, op, view.level(0, 0), sampler, precision, made);
  const auto fixed = [&](Span level) {
    return level.clamped(-kFar, kFar).snapped(precision.sublevels, precision.conversion);
  };
  made.wanted = fixed(base) + fixed({sampler.bias, sampler.bias}) + fixed(given.level);
  const auto clamped = [&](double level, double least) {
    return std::max<double>({std::min<double>(level, sampler.greatest_level), sampler.least_level,
                             least, view.least_level});
  };
  made.level = fixed(
      {clamped(made.wanted.least, given.clamp.least), clamped(made.wanted.most, given.clamp.most)});
  return made;
}

}  // namespace fp::judge
