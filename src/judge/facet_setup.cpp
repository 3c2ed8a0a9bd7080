// The methods of Facet that make one from its corners.
#include "judge/facet.h"

namespace fp::judge {
namespace {

// How many roundings a GPU may take for one of the fixed steps.
constexpr double kToScreen = 3;
constexpr double kToClip = 4;
constexpr double kForPlane = 4;

Three cross(const Three& a, const Three& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

cpu::Rect pixels_in(Span x, Span y) {
  const auto whole = [](double place) {
    return static_cast<int32_t>(std::clamp(place, -1e6, 1e6));
  };
  return {whole(std::floor(x.least)), whole(std::floor(y.least)), whole(std::ceil(x.most)),
          whole(std::ceil(y.most))};
}

}  // namespace

// False if nothing of it can be seen.
bool Facet::choose_place(const cpu::Draw& draw, const cpu::Canvas& canvas,
                         const cpu::Geometry& geometry, uint32_t view) {
  const cpu::ViewOffset offset =
      draw.pipeline->views.empty() ? cpu::ViewOffset{} : draw.pipeline->views[view];
  const auto index_from = [&](ir::System system, uint32_t added, size_t count) {
    const ir::Element* output = ir::element_for(geometry.maker->outputs, system);
    const std::optional<uint32_t> given =
        output ? corners[state_->last_provokes ? 2 : 0][output->location].word() : 0;
    if (!given || (*given + added >= count && precision_->leaves_undefined())) kind = Kind::Lost;
    return given.value_or(0) + added < count ? given.value_or(0) + added : 0;
  };
  layer = index_from(ir::System::Layer, offset.layer, canvas.layers);
  const uint32_t index = index_from(ir::System::Viewport, offset.viewport, draw.viewports.size());
  if (kind == Kind::Lost || index >= std::min(draw.viewports.size(), draw.scissors.size()))
    return false;
  port_ = draw.viewports[index];
  const auto [front, back] = draw.depth_limits.value_or(std::array{port_.front, port_.back});
  depth_limits = Span{front, front}.with(back);
  box = canvas.bounds & draw.scissors[index] &
        pixels_in(Span{0, port_.width} + port_.x, Span{}.with(port_.height) + port_.y);
  return !box.empty();
}

// The same.
bool Facet::read_corners(const cpu::Geometry& geometry, std::array<Clip, 3>& clip) {
  std::array<bool, 7> all_outside;
  all_outside.fill(true);
  for (const auto [corner, own] : std::views::zip(corners, clip)) {
    for (uint32_t axis = 0; axis < own.size(); ++axis) {
      const Bounds given = corner[position + axis].real();
      // Direct3D drops a primitive with a NaN.
      if (!given.is_unknown() && given.span.is_empty() && !precision_->leaves_undefined())
        return false;
      if (given.is_unknown() || !given.is_finite()) kind = Kind::Lost;
      own[axis] = given.span;
    }
    auto& [x, y, z, w] = own;
    // A sky is often given its w for z.
    const bool is_at_far = z == w;
    if (state_->depth_from_minus_one && !is_at_far)
      z = ((z + w) * 0.5).widened(precision_->unit * w.farthest());
    const std::array inside{w + x, w - x, w + y, w - y, z, is_at_far ? Span{} : w - z};
    for (size_t plane = 0; plane < inside.size(); ++plane) {
      const bool counts = plane < 4 || state_->clips_depth;
      all_outside[plane] &= counts && inside[plane].most < 0;
      if (!counts || inside[plane].least >= 0) continue;
      may_be_clipped_ = true;
      may_cross_near_ |= plane == 4;
      may_cross_far_ |= plane == 5;
    }
    all_outside.back() &= w.most <= 0;
    may_be_clipped_ |= w.least <= 0;
  }
  if (kind == Kind::Lost || std::ranges::contains(all_outside, true)) return false;
  for (const ir::Element& each : geometry.maker->outputs) {
    const bool clips = each.system == ir::System::ClipDistance;
    for (uint32_t i = 0; (clips || each.system == ir::System::CullDistance) && i < each.components;
         ++i) {
      const Bounds all = corners[0][each.location + i]
                             .real()
                             .with(corners[1][each.location + i])
                             .with(corners[2][each.location + i]);
      if (!all.is_unknown() && all.span.most < 0) return false;
      if (!all.is_unknown() && all.is_finite() && all.span.least >= 0) continue;
      if (clips) clip_distances_.push_back(each.location + i);
      may_be_clipped_ |= clips;
      may_be_culled_ |= !clips && std::ranges::none_of(corners, [&](const Bounds* corner) {
        const Bounds distance = corner[each.location + i].real();
        return !distance.is_unknown() && distance.is_finite() && distance.span.least >= 0;
      });
    }
  }
  return true;
}

// `width` is that of a line or a point.
void Facet::project(const std::array<Clip, 3>& clip, double width) {
  const Precision& p = *precision_;
  const std::array<double, 2> half{port_.width / 2.0, -port_.height / 2.0},
      centre{port_.x + port_.width / 2.0, port_.y + port_.height / 2.0};
  const double scale = std::max(std::abs(half[0]), std::abs(half[1]));
  double largest = 0;
  for (const Span& each : clip | std::views::join) largest = std::max(largest, each.farthest());
  // A new corner lies between two that may be far apart.
  const double cut_error = may_be_clipped_ ? kToClip * p.unit * largest : 0;
  std::array<Three, 3> points;
  std::array<Span, 2> extent{Span::none(), Span::none()};
  corner_depths_ = may_be_clipped_ ? Span{0, 1} : Span::none();
  for (size_t corner = 0; corner < points.size(); ++corner) {
    const Span z = clip[corner][2], w = clip[corner][3];
    for (size_t axis = 0; axis < half.size(); ++axis) {
      const Span given = clip[corner][axis];
      const Span offset = w.least > 0 ? given * w.inverse() * half[axis] : Span{-1e6, 1e6};
      const Span place =
          (offset + centre[axis])
              .widened(kToScreen * p.unit * (offset.farthest() + std::abs(centre[axis])));
      extent[axis] = extent[axis].with(place);
      const Span snapped = (place * p.subpixels).whole_within(p.snapping) * (1 / p.subpixels);
      points[corner][axis] = may_be_clipped_
                                 ? given.middle() * half[axis] + w.middle() * centre[axis]
                                 : snapped.middle();
      blur_ = std::max(blur_, may_be_clipped_
                                  ? p.snapping / p.subpixels + 2 * kToScreen * p.unit * scale
                                  : snapped.radius());
      if (may_be_clipped_)
        corner_blur_[corner] =
            std::max(corner_blur_[corner], (given.radius() + w.radius() + 2 * cut_error) * scale);
    }
    points[corner][2] = to_linear_[corner] = may_be_clipped_ ? w.middle() : 1;
    to_perspective_[corner] = may_be_clipped_ ? 1 : 1 / w.middle();
    if (may_be_clipped_) {
      depths_[corner] = z.middle();
      depth_errors_[corner] =
          z == w && !may_cross_far_ ? 0 : z.radius() + w.radius() + 2 * cut_error;
      continue;
    }
    const Span exact = z == w ? Span{1, 1} : z * w.inverse();
    const Span depth = exact.widened(w == Span{1, 1} ? 0 : p.division * exact.farthest());
    depths_[corner] = depth.middle();
    depth_errors_[corner] = depth.radius();
    corner_depths_ = corner_depths_.with(depth);
    w_error_ = std::max(w_error_, w.radius() / w.least);
  }
  // Vulkan does not say which triangle has a sample that lies on an edge.
  if (p.leaves_undefined()) blur_ = std::max(blur_, 0x1p-20);
  for (size_t corner = 0; corner < points.size(); ++corner)
    edges_[corner] = cross(points[(corner + 1) % 3], points[(corner + 2) % 3]);
  for (size_t axis = 0; axis < 3; ++axis) area_ += points[0][axis] * edges_[0][axis];
  is_front = (area_ > 0) != state_->front_is_anticlockwise;
  std::array<double, 2> slope{};
  for (size_t corner = 0; corner < points.size(); ++corner) {
    for (double& each : edges_[corner]) each = area_ < 0 ? -each : each;
    perimeter_ +=
        (std::abs(edges_[corner][0]) + std::abs(edges_[corner][1])) * std::abs(to_linear_[corner]);
    for (size_t axis = 0; axis < slope.size(); ++axis)
      slope[axis] += edges_[corner][axis] * depths_[corner];
  }
  area_ = std::abs(area_);
  depth_slope_ = area_ == 0 ? 0 : (std::abs(slope[0]) + std::abs(slope[1])) / area_;
  // Its sides are blurred too.
  perimeter_ += may_be_clipped_ ? 0 : 8 * blur_;

  const double margin = width + blur_;
  box = box & pixels_in(extent[0].widened(margin), extent[1].widened(margin));
  plane_blur_ =
      kForPlane * p.unit *
      (may_be_clipped_ ? 2 * scale : std::max(extent[0].farthest(), extent[1].farthest()));
  for (const int32_t x : {box.left, box.right}) {
    for (const int32_t y : {box.top, box.bottom})
      most_blur_ = std::max(most_blur_, blur_at(edges_at(x, y)));
  }
}

// The slope may be the steeper of the two, or their length. The unit may be up to twice the
// format's step.
void Facet::set_bias(const cpu::Draw& draw) {
  const auto [constant, clamp, factor] = draw.bias.value_or(state_->bias);
  if (constant == 0 && factor == 0) return;
  const double range = std::abs(port_.back - port_.front);
  const cpu::Codec* codec = draw.depth ? draw.depth->codec : nullptr;
  Span unit{0, 0x1p-23};
  if (codec && codec->type != ChannelType::Float) {
    unit = Span{1, 2} * (1.0 / codec->largest[0]);
  } else if (!may_be_clipped_ && range == 1 && port_.front == 0) {
    const double deepest = std::max(std::ranges::max(depths_), 0x1p-126);
    unit = {std::ldexp(1.0, std::ilogb(deepest * (1 - 0x1p-16)) - 23),
            std::ldexp(1.0, std::ilogb(deepest * (1 + 0x1p-16)) - 23)};
  }
  const double thin = thinness(most_blur_ + plane_blur_);
  double error = depth_slope_ * thin / (1 - thin);
  for (size_t corner = 0; corner < edges_.size(); ++corner)
    error += (std::abs(edges_[corner][0]) + std::abs(edges_[corner][1])) / area_ / (1 - thin) *
             (depth_errors_[corner] + precision_->unit * std::abs(depths_[corner]));
  std::array<double, 2> slope{};
  for (const auto [edge, depth] : std::views::zip(edges_, depths_))
    slope = {slope[0] + edge[0] * depth / area_, slope[1] + edge[1] * depth / area_};
  const Span steepness =
      thin < 0.5 && area_ > 0
          ? Span{std::max(std::max(std::abs(slope[0]), std::abs(slope[1])) - error, 0.0),
                 std::hypot(slope[0], slope[1]) + error}
          : Span{0, 1e6};
  bias_ = unit * constant + steepness * (range * factor);
  if (clamp != 0)
    bias_ = clamp > 0 ? bias_.clamped(-INFINITY, clamp) : bias_.clamped(clamp, INFINITY);
}

Facet::Facet(const cpu::Draw& draw, const cpu::Canvas& canvas, const cpu::Geometry& geometry,
             const Corners& corners, uint32_t view, const Precision& precision)
    : corners(corners), state_(&draw.pipeline->rasteriser), precision_(&precision) {
  const ir::Element* const output = ir::element_for(geometry.maker->outputs, ir::System::Position);
  if (!output) return;
  position = output->location / 4 * 4;
  std::array<Clip, 3> clip;
  if (!choose_place(draw, canvas, geometry, view) || !read_corners(geometry, clip)) return;

  const bool has_whole_viewport =
      std::ranges::all_of(std::array{port_.x, port_.y, port_.width, port_.height},
                          [](float each) { return each == std::floor(each); });
  if (geometry.corners < 3 || state_->wireframe || state_->conservative || !has_whole_viewport) {
    const Bounds size = geometry.corners == 1 && state_->point_size
                            ? corners[0][*state_->point_size].real()
                            : Bounds::of(state_->line_width);
    project(clip, std::max(size.span.most, 1.0) + 1);
    kind = size.is_unknown() || !size.is_finite() ? Kind::Lost : Kind::Smear;
    return;
  }
  // The same inputs give the same corner on one GPU.
  if (clip[0] == clip[1] || clip[1] == clip[2] || clip[0] == clip[2]) return;
  project(clip, 0);
  is_culled_ = state_->culling == (is_front ? cpu::Culling::Front : cpu::Culling::Back);
  if (box.empty() || state_->culling == cpu::Culling::Both ||
      (area_ == 0 && (blur_ == 0 || may_be_clipped_)) || (is_culled_ && thinness(most_blur_) < 1))
    return;
  set_bias(draw);
  kind = Kind::Triangle;
}

}  // namespace fp::judge
