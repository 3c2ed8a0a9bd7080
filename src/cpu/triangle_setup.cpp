#include "cpu/triangle_setup.h"

#include <cstring>

#include "base/error.h"
#include "cpu/scalar_math.h"

namespace fp::cpu {
namespace {

constexpr int32_t kLargestTarget = 16384;

// Nothing is cut until it lies so many pixels from the viewport's middle.
constexpr float kGuardBand = 65536;

// A point of a primitive, with the weight that each of its corners has there.
struct ClipPoint {
  F4 position{};
  F4 weights{};
};

struct ScreenPoint {
  int64_t x = 0;
  int64_t y = 0;
  double depth = 0;
  double inverse_w = 0;
  F4 weights{};
};

// A point is kept where the sum of both products is not negative.
struct ClipPlane {
  F4 of_position{};
  F4 of_weights{};

  float distance(const ClipPoint& point) const {
    const F4 terms = point.position * of_position + point.weights * of_weights;
    return (terms[0] + terms[1]) + (terms[2] + terms[3]);
  }
};

int32_t whole_pixels(float place) {
  return static_cast<int32_t>(std::floor(least_of(greatest_of(place, -1e6F), 1e6F)));
}

// Of a point or a line.
float bounded_width(float pixels) { return least_of(greatest_of(pixels, 1.0F), 4096.0F); }

class Setup {
 public:
  Setup(const DrawRun& run, const Canvas& canvas, const Geometry& geometry)
      : draw_(run.draw),
        state_(run.pipeline.rasteriser),
        canvas_(canvas),
        geometry_(geometry),
        offset_(run.pipeline.views.empty() ? ViewOffset{} : run.pipeline.views[run.view]),
        keeps_rejected_(draw_.lens && draw_.lens->wants_rejected) {
    for (const ir::Element& each : geometry.maker->outputs) {
      if (each.stream != geometry.stream) continue;
      if (each.system == ir::System::Position) position_ = each.location / 4 * 4;
      if (each.system == ir::System::Layer) layer_ = {each.location};
      if (each.system == ir::System::Viewport) viewport_ = {each.location};
      for (uint32_t i = 0; i < each.components; ++i) {
        if (each.system == ir::System::ClipDistance) clip_distances_.push_back(each.location + i);
        if (each.system == ir::System::CullDistance) cull_distances_.push_back(each.location + i);
      }
    }
    if (geometry.primitive_stride == 0) return;
    if (const ir::Element* own = ir::element_for(geometry.maker->patch, ir::System::Layer))
      layer_ = {own->location, true};
    if (const ir::Element* own = ir::element_for(geometry.maker->patch, ir::System::Viewport))
      viewport_ = {own->location, true};
  }

  std::vector<Triangle> run() {
    for (uint32_t primitive = 0; position_ && primitive < geometry_.primitives(); ++primitive) {
      if (start(primitive) && clip()) project();
    }
    return std::move(made_);
  }

 private:
  struct Source {
    uint32_t location = 0;
    bool of_primitive = false;
  };

  uint32_t word_of(const std::optional<Source>& source) const {
    if (!source) return 0;
    return source->of_primitive
               ? geometry_.primitive_words[size_t{shared_.primitive} * geometry_.primitive_stride +
                                           source->location]
               : shared_.corners[state_.last_provokes ? 2 : 0][source->location];
  }

  F4 at_corners(uint32_t location) const {
    return as_floats(U4{shared_.corners[0][location], shared_.corners[1][location],
                        shared_.corners[2][location], 0});
  }

  // Fills in what all of its triangles share. An index out of range stands for 0.
  bool start(uint32_t primitive) {
    shared_.primitive = primitive;
    for (uint32_t corner = 0; corner < 3; ++corner)
      shared_.corners[corner] =
          geometry_.corner(primitive, std::min(corner, geometry_.corners - 1));
    const uint32_t layer = word_of(layer_) + offset_.layer,
                   viewport = word_of(viewport_) + offset_.viewport;
    shared_.layer = layer < canvas_.layers ? layer : 0;
    shared_.viewport = viewport < draw_.viewports.size() ? viewport : 0;
    if (draw_.viewports.empty()) return false;
    port_ = draw_.viewports[shared_.viewport];
    const auto [front, back] = draw_.depth_limits.value_or(std::array{port_.front, port_.back});
    shared_.least_depth = std::min(front, back);
    shared_.greatest_depth = std::max(front, back);
    shared_.scissor =
        shared_.viewport < draw_.scissors.size() ? draw_.scissors[shared_.viewport] : Rect{};
    const auto [top, bottom] = std::minmax({port_.y, port_.y + port_.height});
    bounds_ = canvas_.bounds & Rect{whole_pixels(port_.x), whole_pixels(top),
                                    whole_pixels(port_.x + port_.width), whole_pixels(bottom)};
    if (!keeps_rejected_) bounds_ = bounds_ & shared_.scissor;
    return !bounds_.empty() && std::ranges::none_of(cull_distances_, [&](uint32_t location) {
      const F4 distances = at_corners(location);
      return !(distances[0] >= 0) && !(distances[1] >= 0) && !(distances[2] >= 0);
    });
  }

  bool clip() {
    points_.clear();
    for (uint32_t corner = 0; corner < geometry_.corners; ++corner) {
      ClipPoint& point = points_.emplace_back();
      std::memcpy(&point.position, shared_.corners[corner] + *position_, sizeof point.position);
      if (state_.depth_from_minus_one)
        point.position[2] = (point.position[2] + point.position[3]) / 2;
      point.weights[corner] = 1;
      if (_mm_movemask_ps(_mm_cmpunord_ps(point.position * 0, point.position))) return false;
    }
    // A point that has a size is lost as soon as its centre leaves the viewport.
    const bool has_guard = geometry_.corners > 1 || !state_.point_size;
    const float x = has_guard ? 2 * kGuardBand / std::max(std::abs(port_.width), 1.0F) : 1,
                y = has_guard ? 2 * kGuardBand / std::max(std::abs(port_.height), 1.0F) : 1;
    if (state_.clips_depth && !(cut({F4{0, 0, 1, 0}}) && cut({F4{0, 0, -1, 1}}))) return false;
    return cut({F4{1, 0, 0, x}}) && cut({F4{-1, 0, 0, x}}) && cut({F4{0, 1, 0, y}}) &&
           cut({F4{0, -1, 0, y}}) && std::ranges::all_of(clip_distances_, [&](uint32_t location) {
             return cut({.of_weights = at_corners(location)});
           });
  }

  // Two primitives that share an edge get the same new point, since each goes from the inside out.
  bool cut(const ClipPlane& plane) {
    if (std::ranges::all_of(points_,
                            [&](const ClipPoint& point) { return plane.distance(point) >= 0; }))
      return true;
    std::vector<ClipPoint> kept;
    for (size_t i = 0; i < points_.size(); ++i) {
      const ClipPoint &from = points_[i], &to = points_[(i + 1) % points_.size()];
      const bool starts_inside = plane.distance(from) >= 0;
      if (starts_inside) kept.push_back(from);
      if (starts_inside == (plane.distance(to) >= 0) || (geometry_.corners == 2 && i == 1))
        continue;
      const ClipPoint &in = starts_inside ? from : to, &out = starts_inside ? to : from;
      const float part = plane.distance(in) / (plane.distance(in) - plane.distance(out));
      if (std::isnan(part)) return false;
      kept.push_back({in.position + (out.position - in.position) * part,
                      in.weights + (out.weights - in.weights) * part});
    }
    points_ = std::move(kept);
    return points_.size() >= geometry_.corners;
  }

  void project() {
    screen_.clear();
    for (const auto& [position, weights] : points_) {
      const float inverse_w = 1 / position[3];
      const auto snapped = [&](float place, float half, float first) {
        return std::llrint(least_of(greatest_of(place * inverse_w * half + (first + std::abs(half)),
                                                -4 * kGuardBand),
                                    4 * kGuardBand) *
                           kSubpixels);
      };
      if (!(position[3] > 0 && inverse_w < INFINITY)) continue;
      screen_.push_back(
          {.x = snapped(position[0], port_.width / 2, port_.x),
           .y = snapped(position[1], -port_.height / 2, std::min(port_.y, port_.y + port_.height)),
           .depth = position[2] * inverse_w * (port_.back - port_.front) + port_.front,
           .inverse_w = inverse_w,
           .weights = weights});
    }
    if (screen_.size() < geometry_.corners) return;
    shared_.front_facing = true;
    shared_.culled = false;
    bias_ = 0;
    if (geometry_.corners == 1) return add_point(screen_[0]);
    if (geometry_.corners == 2) return add_line(screen_[0], screen_[1]);
    add_polygon();
  }

  // Twice the area. It is positive if they run clockwise.
  static int64_t area_of(const ScreenPoint& a, const ScreenPoint& b, const ScreenPoint& c) {
    return (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
  }

  static Plane plane_through(const ScreenPoint& a, const ScreenPoint& b, const ScreenPoint& c,
                             const auto& value) {
    const double first = value(a), to_b = value(b) - first, to_c = value(c) - first;
    const double scale = kSubpixels / static_cast<double>(area_of(a, b, c));
    const double across = (to_b * (c.y - a.y) - to_c * (b.y - a.y)) * scale,
                 down = (to_c * (b.x - a.x) - to_b * (c.x - a.x)) * scale;
    return {first - (across * a.x + down * a.y) / kSubpixels, across, down};
  }

  void add_polygon() {
    size_t widest = 2;
    const auto area = [&](size_t last) {
      return area_of(screen_[0], screen_[last - 1], screen_[last]);
    };
    for (size_t last = 3; last < screen_.size(); ++last)
      widest = std::abs(area(last)) > std::abs(area(widest)) ? last : widest;
    if (area(widest) == 0 && !state_.wireframe) return;
    shared_.front_facing = (area(widest) > 0) != state_.front_is_anticlockwise;
    shared_.culled = state_.culling == Culling::Both ||
                     state_.culling == (shared_.front_facing ? Culling::Front : Culling::Back);
    if (shared_.culled && !keeps_rejected_) return;
    if (area(widest) != 0) set_bias(screen_[0], screen_[widest - 1], screen_[widest]);
    for (size_t last = 0; last < screen_.size(); ++last) {
      if (state_.wireframe) add_line(screen_[last], screen_[(last + 1) % screen_.size()]);
      if (!state_.wireframe && last >= 2 && (area(last) > 0) == (area(widest) > 0))
        add_triangle(screen_[0], screen_[last - 1], screen_[last]);
    }
  }

  void set_bias(const ScreenPoint& a, const ScreenPoint& b, const ScreenPoint& c) {
    const auto [constant, clamp, slope] = draw_.bias.value_or(state_.bias);
    if (constant == 0 && slope == 0) return;
    const Plane plane =
        plane_through(a, b, c, [](const ScreenPoint& point) { return point.depth; });
    const double deepest =
        std::max({std::abs(a.depth), std::abs(b.depth), std::abs(c.depth), 0x1p-126});
    const Codec* codec = draw_.depth ? draw_.depth->codec : nullptr;
    const double unit = !codec ? 0x1p-24
                        : codec->type == ChannelType::Float
                            ? std::ldexp(1.0, std::ilogb(std::min(deepest, 1e38)) - 23)
                            : 1.0 / codec->largest[0];
    bias_ = constant * unit +
            (slope == 0 ? 0 : slope * std::max(std::abs(plane.across), std::abs(plane.down)));
    if (clamp != 0)
      bias_ = clamp > 0 ? std::min<double>(bias_, clamp) : std::max<double>(bias_, clamp);
  }

  static ScreenPoint moved(ScreenPoint point, int64_t x, int64_t y) {
    point.x += x;
    point.y += y;
    return point;
  }

  void add_band(const ScreenPoint& from, const ScreenPoint& to, int64_t x, int64_t y) {
    add_triangle(moved(from, -x, -y), moved(to, -x, -y), moved(to, x, y));
    add_triangle(moved(from, -x, -y), moved(to, x, y), moved(from, x, y));
  }

  void add_point(const ScreenPoint& point) {
    const float size = state_.point_size ? at_corners(*state_.point_size)[0] : 1;
    const int64_t half = std::llround(bounded_width(size) * kSubpixels / 2);
    add_band(moved(point, -half, 0), moved(point, half, 0), 0, half);
  }

  // An aliased line takes one pixel of each column, or of each row, but not that of its end.
  void add_line(const ScreenPoint& from, const ScreenPoint& to) {
    const int64_t x = to.x - from.x, y = to.y - from.y;
    if (x == 0 && y == 0) return;
    if (state_.lines == LineShape::Antialiased) unknowable("the CPU lacks antialiased lines");
    if (state_.lines != LineShape::Aliased) {
      const double half = (state_.lines == LineShape::Wide ? 0.7 : 0.5) *
                          bounded_width(state_.line_width) * kSubpixels / std::hypot(x, y);
      return add_band(from, to, std::llround(-y * half), std::llround(x * half));
    }
    const bool is_flat = std::abs(x) >= std::abs(y);
    const int64_t right = is_flat && x < 0, down = !is_flat && y < 0;
    const int64_t half = std::llround(bounded_width(state_.line_width)) * kSubpixels / 2;
    add_band(moved(from, right, down), moved(to, right, down), is_flat ? 0 : half,
             is_flat ? half : 0);
  }

  // A sample on a top or a left edge is inside.
  static Edge edge_between(const ScreenPoint& from, const ScreenPoint& to) {
    const int64_t a = from.y - to.y, b = to.x - from.x;
    return {a, b, -a * from.x - b * from.y - !(a > 0 || (a == 0 && b > 0))};
  }

  void add_triangle(const ScreenPoint& a, ScreenPoint b, ScreenPoint c) {
    if (area_of(a, b, c) < 0) std::swap(b, c);
    const auto [left, right] = std::minmax({a.x, b.x, c.x});
    const auto [top, bottom] = std::minmax({a.y, b.y, c.y});
    const int64_t reach =
        state_.conservative || canvas_.samples > 1 || !draw_.sample_positions.empty()
            ? kSubpixels / 2
            : 0;
    const auto first = [&](int64_t place) {
      return static_cast<int32_t>((place + kSubpixels / 2 - 1 - reach + state_.conservative) >> 8);
    };
    const auto end = [&](int64_t place) {
      return static_cast<int32_t>((place + kSubpixels / 2 + reach - state_.conservative) >> 8);
    };
    const Rect box = bounds_ & Rect{first(left), first(top), end(right), end(bottom)};
    if (box.empty() || area_of(a, b, c) == 0) return;
    Triangle& made = made_.emplace_back(shared_);
    made.box = box;
    made.edges = {edge_between(a, b), edge_between(b, c), edge_between(c, a)};
    made.depth = plane_through(a, b, c, [](const ScreenPoint& point) { return point.depth; });
    made.depth.at_origin += bias_;
    made.inverse_w =
        plane_through(a, b, c, [](const ScreenPoint& point) { return point.inverse_w; });
    for (int corner = 1; corner < 3; ++corner) {
      const Plane plane = made.perspective[corner - 1] = plane_through(
          a, b, c,
          [&](const ScreenPoint& point) { return point.weights[corner] * point.inverse_w; });
      const double w = at_corners(*position_ + 3)[corner];
      made.linear[corner - 1] = {plane.at_origin * w, plane.across * w, plane.down * w};
    }
  }

  const Draw& draw_;
  const Rasteriser& state_;
  const Canvas& canvas_;
  const Geometry& geometry_;
  const ViewOffset offset_;
  const bool keeps_rejected_;
  std::optional<uint32_t> position_;
  std::optional<Source> layer_, viewport_;
  std::vector<uint32_t> clip_distances_, cull_distances_;

  // Of one primitive.
  Triangle shared_;
  Viewport port_;
  Rect bounds_;
  double bias_ = 0;
  std::vector<ClipPoint> points_;
  std::vector<ScreenPoint> screen_;

  std::vector<Triangle> made_;
};

}  // namespace

Canvas::Canvas(const Draw& draw) : bounds{0, 0, kLargestTarget, kLargestTarget} {
  std::optional<uint32_t> fewest;
  const auto fit = [&](const View* view) {
    if (!view || view->levels.empty()) return;
    const Level& level = view->levels[0];
    bounds = bounds & rect_of(level);
    layers = std::min(layers, view->is_volume ? level.depth : view->layers);
    fewest = std::min(fewest.value_or(view->samples), view->samples);
  };
  std::ranges::for_each(draw.targets, fit);
  fit(draw.depth);
  fit(draw.stencil);
  target_samples = fewest.value_or(std::max(draw.pipeline->samples, 1U));
  samples = std::max(target_samples, draw.pipeline->rasteriser.forced_samples);
  if (samples > kMostSamples) unknowable("the CPU lacks more than {} samples", kMostSamples);
  for (uint32_t index = 0; index < samples; ++index)
    positions[index] = draw.sample_positions.size() == samples ? draw.sample_positions[index]
                                                               : standard_position(samples, index);
  if (draw.lens && draw.lens->window) bounds = bounds & *draw.lens->window;
}

std::vector<Triangle> set_up_triangles(const DrawRun& run, const Canvas& canvas,
                                       const Geometry& geometry) {
  return Setup(run, canvas, geometry).run();
}

}  // namespace fp::cpu
