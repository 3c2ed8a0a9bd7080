#include "world/scenery.h"

#include <span>

#include "world/layout.h"
#include "world/random.h"

namespace particles {
namespace {

using Ring = std::vector<Vec3>;

// The corners go clockwise, seen from outside.
void add_face(Mesh& mesh, std::span<const Vec3> corners) {
  const Vec3 normal = normalize(cross(corners[2] - corners[0], corners[3] - corners[1]));
  const size_t first = mesh.vertices.size();
  for (const Vec3& corner : corners) mesh.vertices.push_back({corner, normal});
  for (size_t last = first + 2; last < mesh.vertices.size(); ++last) {
    for (const size_t index : {first, last - 1, last}) {
      mesh.indices.push_back(static_cast<uint16_t>(index));
    }
  }
}

// A closed solid through rings that are stacked from the bottom up.
void add_solid(Mesh& mesh, const std::vector<Ring>& rings) {
  for (size_t level = 1; level < rings.size(); ++level) {
    const Ring &low = rings[level - 1], &high = rings[level];
    for (size_t side = 0; side < low.size(); ++side) {
      const size_t next = (side + 1) % low.size();
      add_face(mesh, std::array{low[side], low[next], high[next], high[side]});
    }
  }
  add_face(mesh, rings.back());
  add_face(mesh, Ring(rings.front().rbegin(), rings.front().rend()));
}

struct ProfilePoint {
  float radius, height;
};

void add_turned_stone(Mesh& mesh, Vec3 place, int sides, const std::vector<ProfilePoint>& profile) {
  std::vector<Ring> rings;
  for (const auto& [radius, height] : profile) {
    Ring& ring = rings.emplace_back();
    for (int side = 0; side < sides; ++side) {
      const float angle = kTurn * static_cast<float>(side) / static_cast<float>(sides);
      ring.push_back(Vec3{place.x, height, place.z} + turned({0, 0, radius}, angle));
    }
  }
  add_solid(mesh, rings);
}

// A block with chipped edges. `size` is half its width, its height and half its depth.
void add_hewn_stone(Mesh& mesh, Random& random, Vec3 foot, Vec3 size, float angle) {
  constexpr std::array<ProfilePoint, 5> kProfile{
      {{0.95f, 0}, {1.02f, 0.12f}, {0.97f, 0.5f}, {0.94f, 0.92f}, {0.82f, 1}}};
  constexpr std::array<Vec3, 8> kOutline{{{0.8f, 0, 1},
                                          {1, 0, 0.7f},
                                          {1, 0, -0.7f},
                                          {0.8f, 0, -1},
                                          {-0.8f, 0, -1},
                                          {-1, 0, -0.7f},
                                          {-1, 0, 0.7f},
                                          {-0.8f, 0, 1}}};
  std::vector<Ring> rings;
  for (const auto& [scale, height] : kProfile) {
    Ring& ring = rings.emplace_back();
    for (const Vec3& corner : kOutline) {
      const Vec3 point{corner.x * size.x * scale, height * size.y, corner.z * size.z * scale};
      const Vec3 chip{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
      ring.push_back(foot + turned(point + chip * (size.z * 0.12f), angle));
    }
  }
  add_solid(mesh, rings);
}

void add_arch(Mesh& mesh, Random& random, float angle, float height) {
  constexpr float kDistance = 8.6f;
  for (const float side : {-1.15f, 1.15f}) {
    add_hewn_stone(mesh, random, turned({side, -0.1f, kDistance}, angle),
                   {0.6f, height + 0.2f, 0.45f}, angle);
  }
  add_hewn_stone(mesh, random, turned({0, height, kDistance}, angle), {2.05f, 0.75f, 0.52f}, angle);
}

}  // namespace

Mesh stones_mesh() {
  Mesh mesh;
  Random random(7);
  add_turned_stone(mesh, kHearth, 16,
                   {{2.1f, 0},
                    {2.05f, 0.16f},
                    {1.55f, 0.16f},
                    {1.5f, 0.32f},
                    {0.75f, 0.32f},
                    {1.1f, 0.72f},
                    {1.1f, 0.85f},
                    {0.95f, 0.85f},
                    {0.8f, 0.6f}});
  for (const Vec3& place : {kFountain, kVortex}) {
    add_turned_stone(mesh, place, 8,
                     {{0.95f, 0},
                      {0.9f, 0.14f},
                      {0.42f, 0.14f},
                      {0.32f, 0.36f},
                      {0.55f, 0.55f},
                      {0.55f, 0.62f}});
  }
  for (int index = 0; index < kTorchCount; ++index) {
    add_turned_stone(
        mesh, torch_place(index), 6,
        {{0.42f, 0}, {0.38f, 0.3f}, {0.2f, 0.4f}, {0.15f, 1.75f}, {0.36f, 2.02f}, {0.36f, 2.12f}});
  }

  for (const float side : {-1.f, 1.f}) {
    add_arch(mesh, random, side * 0.46f, 4.5f);
    add_arch(mesh, random, side * 1.42f, 3.5f);
  }
  for (int rock = 0; rock < 46; ++rock) {
    const float distance = random.between(7.3f, 15), angle = random.between(-2.4f, 2.4f);
    const float size = random.between(0.12f, 0.42f);
    add_hewn_stone(mesh, random, turned({0, -0.05f, distance}, angle), {size * 1.3f, size, size},
                   random.between(0, kTurn));
  }
  return mesh;
}

Mesh ground_mesh() {
  constexpr float kReach = 120;
  Mesh mesh;
  add_face(mesh, std::array<Vec3, 4>{{{kReach, 0, kReach},
                                      {kReach, 0, -kReach},
                                      {-kReach, 0, -kReach},
                                      {-kReach, 0, kReach}}});
  return mesh;
}

}  // namespace particles
