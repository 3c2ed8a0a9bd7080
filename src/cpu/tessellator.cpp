#include "cpu/tessellator.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>

#include "cpu/scalar_math.h"

namespace fp::cpu {
namespace {

// Places have sixteen bits of fraction.
constexpr double kDomainSteps = 65536;

double on_step(double place) { return std::round(place * kDomainSteps) / kDomainSteps; }

// The points along one edge. Between two whole factors, a pair of short segments grows.
class Division {
 public:
  Division(double factor, bool is_odd)
      : is_odd_(is_odd),
        half_(on_step(std::max(factor, is_odd ? 1.0 : 2.0)) / 2 + (is_odd ? 0.5 : 0)) {}

  uint32_t segments() const { return 2 * static_cast<uint32_t>(std::ceil(half_)) - is_odd_; }

  double place(uint32_t point) const {
    if (2 * point >= segments())
      return 2 * point == segments() ? 0.5 : 1 - place(segments() - point);
    const auto fewer = static_cast<uint32_t>(half_);
    const uint32_t whole = fewer - is_odd_;
    const uint32_t split = whole == 0 ? 0 : 2 * (whole - std::bit_floor(whole)) + 1;
    const double grown = half_ - fewer;
    const double before =
        static_cast<double>(point - (grown > 0 && point > split)) / (2 * fewer - is_odd_);
    return on_step(before * (1 - grown) + static_cast<double>(point) / segments() * grown);
  }

 private:
  bool is_odd_;
  double half_;
};

// As a factor grows, each half of an edge gains segments in the order of a ruler's marks.
uint32_t turn_of_segment(uint32_t place) {
  constexpr uint32_t kLast = 32;
  if (place < 2) return place * kLast;
  const int level = std::countr_zero(place - 1) + 1;
  return (kLast >> level) + ((place - 1) >> level);
}

class Divider {
 public:
  explicit Divider(const ir::Module& hull) : hull_(hull) {}

  Tessellation run(Factors factors) {
    const size_t edges = hull_.domain == ir::Domain::Isoline    ? 2
                         : hull_.domain == ir::Domain::Triangle ? 3
                                                                : 4;
    const std::span outside = std::span(factors.edges).first(edges),
                    inside = std::span(factors.inside).first(edges - 2);
    if (!std::ranges::all_of(outside, [](float factor) { return factor > 0; })) return {};
    const auto is_one = [&](float factor) { return division(factor).segments() == 1; };
    if (hull_.domain == ir::Domain::Isoline) {
      add_lines(static_cast<uint32_t>(std::ceil(limited(outside[0]))), division(outside[1]));
    } else if (std::ranges::all_of(outside, is_one) && std::ranges::all_of(inside, is_one)) {
      add_whole();
    } else {
      // The edges then need an inside to be stitched to.
      const auto inner = [&](float factor) {
        return division(greatest_of(factor, 1 + 2 / static_cast<float>(kDomainSteps)),
                        /*is_inside=*/true);
      };
      add_rings(outside, inner(inside.front()), inner(inside.back()));
    }
    if (hull_.tessellated == ir::Tessellated::Points) {
      made_.indices.resize(made_.points.size());
      std::iota(made_.indices.begin(), made_.indices.end(), 0);
    }
    return std::move(made_);
  }

 private:
  using Side = std::vector<uint32_t>;

  double limited(float factor) const {
    return least_of(greatest_of(least_of(greatest_of(factor, 1.0F), hull_.greatest_factor), 1.0F),
                    64.0F);
  }

  Division division(float factor, bool is_inside = false) const {
    const double given = std::max(limited(factor), is_inside ? 1 + 2 / kDomainSteps : 1);
    if (hull_.partitioning == ir::Partitioning::FractionalOdd) return {std::min(given, 63.0), true};
    if (hull_.partitioning == ir::Partitioning::FractionalEven) return {given, false};
    return {std::ceil(given), static_cast<int>(std::ceil(given)) % 2 != 0};
  }

  uint32_t point(double u, double v) {
    made_.points.push_back({static_cast<float>(u), static_cast<float>(v)});
    return made_.points.size() - 1;
  }

  // Given clockwise.
  void triangle(uint32_t first, uint32_t second, uint32_t third) {
    if (hull_.tessellated == ir::Tessellated::Anticlockwise) std::swap(second, third);
    made_.indices.insert(made_.indices.end(), {first, second, third});
  }

  void add_lines(uint32_t lines, const Division& along) {
    for (uint32_t line = 0; line < lines; ++line) {
      for (uint32_t step = 0; step <= along.segments(); ++step) {
        const uint32_t last = point(along.place(step), on_step(static_cast<double>(line) / lines));
        if (step > 0) made_.indices.insert(made_.indices.end(), {last - 1, last});
      }
    }
  }

  void add_whole() {
    if (hull_.domain == ir::Domain::Triangle) {
      made_.points = {{0, 1}, {0, 0}, {1, 0}};
      return triangle(0, 1, 2);
    }
    made_.points = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    triangle(0, 1, 3);
    triangle(1, 2, 3);
  }

  // The sides of a ring run clockwise, from the one on which u is least.
  std::vector<Side> outer_ring(std::span<const float> factors) {
    std::vector<Side> sides;
    for (const auto [side, factor] : std::views::enumerate(factors)) {
      const Division along = division(factor);
      Side& own = sides.emplace_back();
      for (uint32_t step = 0; step < along.segments(); ++step) {
        const double t = along.place(step);
        own.push_back(side == 0   ? point(0, 1 - t)
                      : side == 1 ? point(t, 0)
                      : side == 3 ? point(1 - t, 1)
                                  : point(factors.size() == 3 ? 1 - t : 1, t));
      }
    }
    for (size_t side = 0; side < sides.size(); ++side)
      sides[side].push_back(sides[(side + 1) % sides.size()].front());
    return sides;
  }

  std::vector<Side> triangle_ring(const Division& along, uint32_t ring) {
    const uint32_t last = along.segments() - ring;
    if (ring == last) return std::vector(3, Side{point(on_step(1.0 / 3), on_step(1.0 / 3))});
    const double inset = on_step(along.place(ring) * 2 / 3);
    std::vector<Side> sides(3);
    for (size_t side = 0; side < sides.size(); ++side) {
      for (uint32_t step = ring; step < last; ++step) {
        const double rising = on_step(along.place(step) - inset / 2), falling = 1 - inset - rising;
        sides[side].push_back(side == 0   ? point(inset, falling)
                              : side == 1 ? point(rising, inset)
                                          : point(falling, rising));
      }
    }
    for (size_t side = 0; side < sides.size(); ++side)
      sides[side].push_back(sides[(side + 1) % sides.size()].front());
    return sides;
  }

  std::vector<Side> quad_ring(const Division& u, const Division& v, uint32_t ring) {
    // The innermost ring may be a line, whose points two sides share.
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> known;
    const auto at = [&](uint32_t column, uint32_t row) {
      const auto [found, is_new] = known.try_emplace({column, row});
      if (is_new) found->second = point(u.place(column), v.place(row));
      return found->second;
    };
    const uint32_t right = u.segments() - ring, bottom = v.segments() - ring;
    std::vector<Side> sides(4);
    for (uint32_t row = bottom; row >= ring; --row) sides[0].push_back(at(ring, row));
    for (uint32_t column = ring; column <= right; ++column) sides[1].push_back(at(column, ring));
    for (uint32_t row = ring; row <= bottom; ++row) sides[2].push_back(at(right, row));
    for (uint32_t column = right; column >= ring; --column) sides[3].push_back(at(column, bottom));
    return sides;
  }

  void add_rings(std::span<const float> factors, const Division& u, const Division& v) {
    std::vector<Side> outer = outer_ring(factors);
    const uint32_t narrowest = std::min(u.segments(), v.segments());
    for (uint32_t ring = 1; 2 * ring <= narrowest; ++ring) {
      std::vector<Side> inner =
          factors.size() == 3 ? triangle_ring(u, ring) : quad_ring(u, v, ring);
      for (size_t side = 0; side < outer.size(); ++side) stitch(outer[side], inner[side]);
      outer = std::move(inner);
    }
    if (narrowest % 2 == 0) return;
    if (factors.size() == 3) return triangle(outer[0][0], outer[1][0], outer[2][0]);
    // One row of quads is left between two sides.
    const size_t longer = outer[1].size() >= outer[0].size();
    const Side &first = outer[longer], second(outer[longer + 2].rbegin(), outer[longer + 2].rend());
    for (size_t step = 0; step + 1 < first.size(); ++step) {
      triangle(first[step], first[step + 1], second[step]);
      triangle(first[step + 1], second[step + 1], second[step]);
    }
  }

  // The inner side lacks the first and the last segment of its division.
  void stitch(const Side& outer, const Side& inner) {
    constexpr uint32_t kPlaces = 33;
    const size_t outer_segments = outer.size() - 1, inner_segments = inner.size() + 1;
    size_t out = 0, in = 0;
    const auto step_outside = [&](bool goes) {
      if (goes) triangle(outer[out], outer[out + 1], inner[in]);
      out += goes;
    };
    const auto step_inside = [&](bool goes) {
      if (goes) triangle(inner[in], outer[out], inner[in + 1]);
      in += goes;
    };
    for (uint32_t place = 0; place < kPlaces; ++place) {
      step_inside(place > 0 && turn_of_segment(place) < inner_segments / 2);
      step_outside(turn_of_segment(place) < outer_segments / 2);
    }
    step_inside(inner_segments % 2 != 0);
    if (outer_segments % 2 != 0) triangle(inner[in], outer[out], outer[out + 1]);
    out += outer_segments % 2;
    for (uint32_t place = kPlaces; place-- > 0;) {
      step_outside(turn_of_segment(place) < outer_segments / 2);
      step_inside(place > 0 && turn_of_segment(place) < inner_segments / 2);
    }
  }

  const ir::Module& hull_;
  Tessellation made_;
};

}  // namespace

uint32_t tessellated_corners(const ir::Module& hull) {
  return hull.tessellated == ir::Tessellated::Points ? 1
         : hull.domain == ir::Domain::Isoline        ? 2
                                                     : 3;
}

Tessellation divide_patch(const ir::Module& hull, Factors factors) {
  return Divider(hull).run(factors);
}

}  // namespace fp::cpu
