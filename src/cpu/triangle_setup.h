// Clips primitives, and turns them into triangles on the screen. A line or a point becomes two.
#pragma once

#include "cpu/stages.h"

namespace fp::cpu {

// Corners snap to 256ths of a pixel.
constexpr int64_t kSubpixels = 256;

// Inside where a x + b y + c >= 0, in subpixels.
struct Edge {
  int64_t a = 0;
  int64_t b = 0;
  int64_t c = 0;
};

// How much an edge's value changes from a pixel's centre to its farthest corner, and by the step
// that conservative rasterisation allows for snapping.
inline int64_t uncertain_reach(const Edge& edge) {
  return (std::abs(edge.a) + std::abs(edge.b)) * (kSubpixels / 2 + 1);
}

// A value that is linear on the screen, in pixels.
struct Plane {
  double at_origin = 0;
  double across = 0;
  double down = 0;

  double at(double x, double y) const { return at_origin + across * x + down * y; }
};

struct Triangle {
  std::array<Edge, 3> edges;
  Rect box;
  Rect scissor;
  Plane depth;
  Plane inverse_w;
  // The weights of the primitive's second and third corner: over w, and as on the screen.
  std::array<Plane, 2> perspective;
  std::array<Plane, 2> linear;
  std::array<const uint32_t*, 3> corners{};
  uint32_t primitive = 0;  // Within its geometry.
  uint32_t layer = 0;
  uint32_t viewport = 0;
  float least_depth = 0;
  float greatest_depth = 1;
  bool front_facing = true;
  bool culled = false;  // It is only there for a lens.
};

// What the targets give a draw.
struct Canvas {
  explicit Canvas(const Draw& draw);

  Rect bounds;
  uint32_t layers = UINT32_MAX;
  uint32_t samples = 1;         // That the rasteriser covers.
  uint32_t target_samples = 1;  // Fewer, if those are forced.
  std::array<std::array<int8_t, 2>, kMostSamples> positions{};
};

std::vector<Triangle> set_up_triangles(const DrawRun& run, const Canvas& canvas,
                                       const Geometry& geometry);

}  // namespace fp::cpu
