// Vectors and matrices. Space is left-handed with y up; a matrix multiplies a column on its right.
#pragma once

#include <array>
#include <cmath>
#include <numbers>

namespace particles {

inline constexpr float kTurn = 2 * std::numbers::pi_v<float>;

struct Vec3 {
  float x = 0, y = 0, z = 0;
};

struct Vec4 {
  Vec3 xyz;
  float w = 0;
};

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator*(Vec3 a, float s) { return {a.x * s, a.y * s, a.z * s}; }
constexpr Vec4 operator+(Vec4 a, Vec4 b) { return {a.xyz + b.xyz, a.w + b.w}; }
constexpr Vec4 operator*(Vec4 a, float s) { return {a.xyz * s, a.w * s}; }

constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline float length(Vec3 a) { return std::sqrt(dot(a, a)); }
inline Vec3 normalize(Vec3 a) { return a * (1 / length(a)); }

// Turned about the y axis, from +z towards +x.
inline Vec3 turned(Vec3 a, float angle) {
  const float sine = std::sin(angle), cosine = std::cos(angle);
  return {a.x * cosine + a.z * sine, a.y, a.z * cosine - a.x * sine};
}

// Its four rows.
using Matrix = std::array<Vec4, 4>;

}  // namespace particles
