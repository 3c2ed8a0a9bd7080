#include "inspect/primitives.h"

#include <cmath>
#include <numeric>

#include <charconv>
#include "base/error.h"

namespace fp {
namespace {

struct Assembly {
  uint32_t vertices = 1;  // That one primitive takes.
  uint32_t step = 1;
  std::vector<uint32_t> corners{0};
  bool alternates = false;
};

Assembly assembly_of(const std::string& topology) {
  static const std::map<std::string, Assembly> known{{"LINELIST", {2, 2, {0, 1}}},
                                                     {"LINESTRIP", {2, 1, {0, 1}}},
                                                     {"TRIANGLELIST", {3, 3, {0, 1, 2}}},
                                                     {"TRIANGLESTRIP", {3, 1, {0, 1, 2}, true}},
                                                     {"LINELIST_ADJ", {4, 4, {1, 2}}},
                                                     {"LINESTRIP_ADJ", {4, 1, {1, 2}}},
                                                     {"TRIANGLELIST_ADJ", {6, 6, {0, 2, 4}}},
                                                     {"TRIANGLESTRIP_ADJ", {6, 2, {0, 2, 4}, true}},
                                                     {"TRIANGLEFAN", {3, 1, {1, 2, 0}}}};
  if (const auto found = known.find(topology); found != known.end()) return found->second;
  constexpr uint32_t kMostControlPoints = 32;
  uint32_t points = 1;
  std::from_chars(topology.data(), topology.data() + topology.size(), points);
  points = std::clamp(points, 1U, kMostControlPoints);
  Assembly patch{points, points, std::vector<uint32_t>(points)};
  std::iota(patch.corners.begin(), patch.corners.end(), 0);
  return patch;
}

using ClipPoint = Texel;

// The weights solve for the point that projects onto the pixel, so a corner behind the eye is fine.
std::optional<double> depth_in_triangle(const std::array<ClipPoint, 3>& corners, double x,
                                        double y) {
  std::array<double, 3> weights{};
  for (size_t i = 0; i < 3; ++i) {
    const ClipPoint &a = corners[(i + 1) % 3], &b = corners[(i + 2) % 3];
    weights[i] = (a[0] - x * a[3]) * (b[1] - y * b[3]) - (a[1] - y * a[3]) * (b[0] - x * b[3]);
  }
  const double sum = weights[0] + weights[1] + weights[2];
  double z = 0, w = 0;
  for (size_t i = 0; i < 3; ++i) {
    if (!(weights[i] / sum >= 0)) return std::nullopt;
    z += weights[i] / sum * corners[i][2];
    w += weights[i] / sum * corners[i][3];
  }
  return w > 0 ? std::optional(z / w) : std::nullopt;
}

// Within a pixel of it. `scale` gives pixels.
std::optional<double> depth_on_line(const ClipPoint& a, const ClipPoint& b,
                                    std::array<double, 2> centre, std::array<double, 2> scale) {
  if (!(a[3] > 0 && b[3] > 0)) return std::nullopt;
  const auto from_centre = [&](const ClipPoint& point, size_t axis) {
    return (point[axis] / point[3] - centre[axis]) * scale[axis];
  };
  const double x = from_centre(a, 0), y = from_centre(a, 1), dx = from_centre(b, 0) - x,
               dy = from_centre(b, 1) - y;
  const double along =
      dx == 0 && dy == 0 ? 0 : std::clamp(-(x * dx + y * dy) / (dx * dx + dy * dy), 0.0, 1.0);
  if (!(std::hypot(x + along * dx, y + along * dy) <= 1)) return std::nullopt;
  return std::lerp(a[2] / a[3], b[2] / b[3], along);
}

}  // namespace

void assemble_primitives(Mesh& mesh, bool cuts_lists) {
  const Assembly assembly = assembly_of(mesh.topology);
  const bool is_fan = mesh.topology == "TRIANGLEFAN";
  const bool can_be_cut = cuts_lists || assembly.step != assembly.vertices;
  mesh.corners = assembly.corners.size();
  for (uint32_t row = 0, start = 0; row < mesh.indices.size(); ++row) {
    if (can_be_cut && !mesh.indices[row]) start = row + 1;
    const uint32_t count = row + 1 - start;
    if (count < assembly.vertices || (count - assembly.vertices) % assembly.step != 0) continue;
    for (const uint32_t corner : assembly.corners)
      mesh.corner_rows.push_back(is_fan && corner == 0 ? start
                                                       : row + 1 - assembly.vertices + corner);
    if (assembly.alternates && (count - assembly.vertices) / assembly.step % 2 == 1)
      std::swap(mesh.corner_rows.end()[-1], mesh.corner_rows.end()[-2]);
  }
}

std::vector<PickedPrimitive> primitives_at(const Mesh& mesh, uint64_t x, uint64_t y) {
  if (mesh.stage == "in" || !mesh.position || mesh.corners > 3 || mesh.viewport.is_null())
    bad_input(
        "a pixel is picked among the positions that the last stage hands on; use --stage out");
  const auto port = [&](const char* key) { return mesh.viewport.at(key).get<double>(); };
  const std::array scale{port("width") / 2, port("height") / 2};
  const std::array centre{(static_cast<double>(x) + 0.5 - port("x")) / scale[0] - 1,
                          1 - (static_cast<double>(y) + 0.5 - port("y")) / scale[1]};
  std::vector<PickedPrimitive> found;
  for (uint64_t primitive = 0; primitive < mesh.primitives(); ++primitive) {
    std::array<ClipPoint, 3> corners{};
    for (uint32_t corner = 0; corner < mesh.corners; ++corner)
      corners[corner] = mesh.value(mesh.row_of(primitive, corner), *mesh.position)
                            .value_or(ClipPoint{NAN, NAN, NAN, NAN});
    const std::optional<double> depth =
        mesh.corners == 3 ? depth_in_triangle(corners, centre[0], centre[1])
                          : depth_on_line(corners[0], corners[mesh.corners - 1], centre, scale);
    if (depth)
      found.push_back({primitive, std::lerp(port("min_depth"), port("max_depth"), *depth)});
  }
  std::ranges::stable_sort(found, {}, &PickedPrimitive::depth);
  return found;
}

}  // namespace fp
