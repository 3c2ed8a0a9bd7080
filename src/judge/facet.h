// A triangle on the screen, whose corners a GPU may have put a little elsewhere.
//
// Snapping and rounding move each point of a triangle by at most its blur. So a sample shows some
// point that the exact triangle has within that distance. Nothing is clipped here: the edges are
// those of the homogeneous corners, which also hold for a triangle that passes behind the eye.
#pragma once

#include "cpu/triangle_setup.h"
#include "judge/bounds.h"
#include "judge/precision.h"

namespace fp::judge {

enum class Cover : uint8_t { No, Maybe, Yes };

using Three = std::array<double, 3>;

// What each corner counts for, at the four corners of the square in which the point may lie.
struct Weights {
  std::array<Three, 4> perspective{};
  std::array<Three, 4> linear{};
  bool is_unbounded = false;
};

class Facet {
 public:
  // The outputs of each corner's vertex.
  using Corners = std::array<const Bounds*, 3>;

  enum class Kind : uint8_t {
    Unseen,
    Triangle,
    Smear,  // It may write anything in its box.
    Lost,   // And this one anywhere.
  };

  Facet(const cpu::Draw& draw, const cpu::Canvas& canvas, const cpu::Geometry& geometry,
        const Corners& corners, uint32_t view, const Precision& precision);

  // The columns of these two rows outside which it covers nothing.
  std::pair<int32_t, int32_t> columns_from(int32_t row) const;
  Cover cover(double x, double y) const;
  // As the viewport gives it, with the bias. The sample is covered.
  Span depth(double x, double y) const;
  // The point may also lie `leeway` pixels away.
  Weights weights(double x, double y, double leeway, Cover cover) const;
  Bounds interpolated(const Weights& weights, uint32_t location, ir::Interpolation how) const;
  // Whether it could face either way, as far as that sample tells.
  bool is_sliver(double x, double y) const { return thinness(blur_at(edges_at(x, y))) >= 1; }

  Kind kind = Kind::Unseen;
  Corners corners;
  cpu::Rect box;
  cpu::Origin origin;
  uint32_t position = 0;  // Its location.
  uint32_t layer = 0;
  bool is_front = true;
  Span depth_limits;

 private:
  using Clip = std::array<Span, 4>;

  bool choose_place(const cpu::Draw& draw, const cpu::Canvas& canvas, const cpu::Geometry& geometry,
                    uint32_t view);
  bool read_corners(const cpu::Geometry& geometry, std::array<Clip, 3>& clip);
  void project(const std::array<Clip, 3>& clip, double width);
  void set_bias(const cpu::Draw& draw);

  Three edges_at(double x, double y) const;
  double blur_at(const Three& edges) const;
  double thinness(double blur) const { return blur == 0 ? 0 : blur * perimeter_ / area_; }
  // From 0 at the near plane to 1 at the far one.
  Span unscaled_depth(const Three& edges) const;

  const cpu::Rasteriser* state_;
  const Precision* precision_;
  cpu::Viewport port_;
  std::vector<uint32_t> clip_distances_;  // Those that may cut it.
  bool may_be_clipped_ = false;
  bool may_cross_near_ = false;
  bool may_cross_far_ = false;
  bool is_culled_ = false;
  bool may_be_culled_ = false;

  std::array<Three, 3> edges_{};  // Each is 0 on the side across from its corner.
  double area_ = 0;               // Twice that, and the sum of the edges times `to_linear_`.
  double perimeter_ = 0;
  Three to_perspective_{1, 1, 1};
  Three to_linear_{1, 1, 1};
  double blur_ = 0;      // In pixels, everywhere.
  Three corner_blur_{};  // And what each corner adds by its weight.
  double most_blur_ = 0;
  double plane_blur_ = 0;  // That of working out a plane in floats.
  double w_error_ = 0;     // As a share.
  Three depths_{};
  Three depth_errors_{};
  Span corner_depths_{0, 1};
  double depth_slope_ = 0;
  Span bias_;
};

}  // namespace fp::judge
