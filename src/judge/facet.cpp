// The methods of Facet that tell what it has at a sample.
#include "judge/facet.h"

namespace fp::judge {
namespace {

// How many roundings an interpolated value may have had.
constexpr double kToInterpolate = 8;

double steepness(const Three& edge) { return std::abs(edge[0]) + std::abs(edge[1]); }

}  // namespace

Three Facet::edges_at(double x, double y) const {
  Three all;
  for (size_t corner = 0; corner < all.size(); ++corner)
    all[corner] = edges_[corner][0] * x + edges_[corner][1] * y + edges_[corner][2];
  return all;
}

double Facet::blur_at(const Three& edges) const {
  double blur = blur_;
  for (size_t corner = 0; may_be_clipped_ && area_ > 0 && corner < edges.size(); ++corner)
    blur += std::abs(edges[corner]) / area_ * corner_blur_[corner];
  return blur;
}

std::pair<int32_t, int32_t> Facet::columns_from(int32_t row) const {
  Span columns{static_cast<double>(box.left), static_cast<double>(box.right)};
  for (const Three& edge : kind == Kind::Triangle ? std::span(edges_) : std::span<const Three>()) {
    const double rest =
        (Span{0, 2} + row).operator*(edge[1]).most + edge[2] + steepness(edge) * most_blur_;
    if (edge[0] > 0) columns.least = std::max(columns.least, -rest / edge[0]);
    if (edge[0] < 0) columns.most = std::min(columns.most, -rest / edge[0]);
    if (edge[0] == 0 && rest < 0) return {};
  }
  if (columns.is_empty()) return {};
  return {static_cast<int32_t>(std::floor(columns.least)),
          std::min(static_cast<int32_t>(std::floor(columns.most)) + 1, box.right)};
}

Cover Facet::cover(double x, double y) const {
  const Three edges = edges_at(x, y);
  const double blur = blur_at(edges);
  bool is_sure = !may_be_culled_;
  for (const auto [value, edge] : std::views::zip(edges, edges_)) {
    const double reach = steepness(edge) * blur;
    const bool is_top_or_left = edge[0] > 0 || (edge[0] == 0 && edge[1] > 0);
    if (value < -reach || (blur == 0 && value == 0 && !is_top_or_left)) return Cover::No;
    is_sure &= blur == 0 || value > reach;
  }
  if (is_culled_ && thinness(blur) < 1) return Cover::No;
  const auto passes = [&](Span distance) {
    is_sure &= distance.least >= 0;
    return !(distance.most < 0);
  };
  if (may_cross_near_ && !passes(unscaled_depth(edges))) return Cover::No;
  if (may_cross_far_ && !passes(-unscaled_depth(edges) + 1)) return Cover::No;
  for (const uint32_t location : clip_distances_) {
    const Bounds distance =
        interpolated(weights(x, y, 0, Cover::Yes), location, ir::Interpolation::Perspective);
    if (!passes(distance.is_unknown() || !distance.is_finite() ? Span{-1, 1} : distance.span))
      return Cover::No;
  }
  return is_sure && !is_culled_ ? Cover::Yes : Cover::Maybe;
}

Span Facet::unscaled_depth(const Three& edges) const {
  const double blur = blur_at(edges);
  const double rounding = kToInterpolate / 2 * precision_->unit * corner_depths_.farthest();
  if (corner_depths_.is_point()) return corner_depths_;
  if (thinness(blur) >= 0.5)
    return corner_depths_.widened(may_be_clipped_ || precision_->is_lenient ? 1 : rounding);
  double depth = 0, error = rounding + depth_slope_ * (blur + plane_blur_);
  for (size_t corner = 0; corner < edges.size(); ++corner) {
    depth += edges[corner] / area_ * depths_[corner];
    error += (std::abs(edges[corner]) + steepness(edges_[corner]) * blur) / area_ *
             depth_errors_[corner];
  }
  return Span::around(depth, error);
}

Span Facet::depth(double x, double y) const {
  const Span given = unscaled_depth(edges_at(x, y));
  const Span scaled = given * (port_.back - port_.front) + port_.front + bias_;
  const bool is_plain = port_.front == 0 && port_.back == 1 && bias_ == Span{};
  return is_plain
             ? scaled
             : scaled.widened(2 * precision_->unit * (scaled.farthest() + std::abs(port_.front)));
}

Weights Facet::weights(double x, double y, double leeway, Cover cover) const {
  Weights made;
  const Three centre = edges_at(x, y);
  const double blur = blur_at(centre), thin = thinness(blur);
  if (thin >= 0.5) {
    // A covered point is some blend of the corners, unless they are taken from before snapping.
    made.is_unbounded = cover == Cover::No || precision_->is_lenient;
    for (size_t each = 0; each < made.linear.size(); ++each)
      made.linear[each][each % 3] = made.perspective[each][each % 3] = 1;
    return made;
  }
  // Outside the triangle, the corners' errors are magnified.
  double spread = 0;
  for (size_t corner = 0; corner < centre.size(); ++corner)
    spread += std::abs(centre[corner] * to_linear_[corner]) / area_;
  const double radius = leeway + plane_blur_ +
                        blur * (cover == Cover::Yes || may_be_clipped_ ? 1 : spread / (1 - thin));
  for (size_t each = 0; each < made.linear.size(); ++each) {
    const Three edges =
        edges_at(x + (each % 2 ? radius : -radius), y + (each / 2 ? radius : -radius));
    double sum = 0;
    for (size_t corner = 0; corner < edges.size(); ++corner)
      sum += edges[corner] * to_perspective_[corner];
    // It lies past the horizon.
    made.is_unbounded |= !(sum > 0);
    for (size_t corner = 0; corner < edges.size(); ++corner) {
      made.perspective[each][corner] = edges[corner] * to_perspective_[corner] / sum;
      made.linear[each][corner] = edges[corner] * to_linear_[corner] / area_;
    }
  }
  return made;
}

Bounds Facet::interpolated(const Weights& weights, uint32_t location, ir::Interpolation how) const {
  if (how == ir::Interpolation::Flat) return corners[state_->last_provokes ? 2 : 0][location];
  Three middles, errors;
  double largest = 0;
  for (size_t corner = 0; corner < corners.size(); ++corner) {
    const Bounds given = corners[corner][location].real();
    if (given.is_unknown()) return given;
    if (!given.is_finite()) return Bounds::any_float();
    middles[corner] = given.span.middle();
    errors[corner] = given.span.radius();
    largest = std::max(largest, given.span.farthest());
  }
  const double apart = std::ranges::max(middles) - std::ranges::min(middles);
  const double rounding = kToInterpolate * precision_->unit * largest + 2 * w_error_ * apart;
  if (weights.is_unbounded)
    return Bounds::within(apart == 0 ? Span::around(middles[0], std::ranges::max(errors) + rounding)
                                     : Span{-1e30, 1e30});
  Span all = Span::none();
  for (const Three& each :
       how == ir::Interpolation::Linear ? weights.linear : weights.perspective) {
    double value = 0, error = 0;
    for (size_t corner = 0; corner < each.size(); ++corner) {
      value += each[corner] * middles[corner];
      error += std::abs(each[corner]) * (errors[corner] + rounding);
    }
    all = all.with(Span::around(value, error));
  }
  return Bounds::within(all);
}

}  // namespace fp::judge
