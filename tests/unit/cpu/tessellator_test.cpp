#include "cpu/tessellator.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace fp::cpu {
namespace {

TEST(Tessellator, TrianglesTurnOneWayAndFillTheDomain) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> factor(0.1F, 70);
  for (int round = 0; round < 400; ++round) {
    const ir::Module hull{.domain = round % 2 == 0 ? ir::Domain::Quad : ir::Domain::Triangle,
                          .partitioning = static_cast<ir::Partitioning>(1 + round / 2 % 4),
                          .tessellated = ir::Tessellated::Clockwise};
    const auto next = [&] { return factor(random) / static_cast<float>(1 + round % 13); };
    const auto [points, indices] =
        divide_patch(hull, {.edges = {next(), next(), next(), next()}, .inside = {next(), next()}});
    double area = 0;
    for (size_t first = 0; first < indices.size(); first += 3) {
      const auto &a = points.at(indices[first]), &b = points.at(indices[first + 1]),
                 &c = points.at(indices[first + 2]);
      const double own = ((b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])) / 2.0;
      ASSERT_GE(own, -1e-4) << round;
      area += own;
    }
    ASSERT_NEAR(area, hull.domain == ir::Domain::Quad ? 1 : 0.5, 1e-3) << round;
  }
}

TEST(Tessellator, AnEdgeOfNoLengthCullsThePatch) {
  const ir::Module hull{.domain = ir::Domain::Triangle, .partitioning = ir::Partitioning::Integer};
  for (const float factor : {0.0F, -1.0F, NAN})
    EXPECT_TRUE(divide_patch(hull, {.edges = {2, factor, 2}, .inside = {2}}).points.empty());
}

}  // namespace
}  // namespace fp::cpu
