#include "world/effect_catalogue.h"

#include "world/layout.h"

namespace particles {
namespace {

Effect bonfire() {
  return {.name = "Bonfire",
          .rate = 260,
          .sprite = Sprite::kFlame,
          .light = {19, 6.2f, 1.3f},
          .behaviour = {.origin = kHearth,
                        .radius = 0.55f,
                        .velocity = {0, 1.1f, 0},
                        .scatter = 0.3f,
                        .gravity = {0, 5.6f, 0},
                        .drag = 1.2f,
                        .lifetime = 1.25f,
                        .turbulence = 2.2f,
                        .swirl = 1.2f,
                        .colours = {{{{0.6f, 0.24f, 0.04f}, 0.12f},
                                     {{1.1f, 0.22f, 0.014f}, 0.2f},
                                     {{0.9f, 0.06f, 0}, 0.2f}}},
                        .first_size = 0.42f,
                        .last_size = 0.16f,
                        .stretch = 0.09f}};
}

Effect fountain() {
  return {
      .name = "Fountain",
      .rate = 1100,
      .light = {0.4f, 2.4f, 7},
      .behaviour = {.origin = kFountain,
                    .radius = 0.06f,
                    .velocity = {0, 7.6f, 0},
                    .scatter = 1.35f,
                    .gravity = {0, -7, 0},
                    .drag = 0.25f,
                    .lifetime = 2.3f,
                    .colours = {{{{0.1f, 0.45f, 1}}, {{0.06f, 0.55f, 2.2f}}, {{0.3f, 0.4f, 4}}}},
                    .first_size = 0.022f,
                    .last_size = 0.024f,
                    .stretch = 0.02f,
                    .twinkle = 0.5f}};
}

Effect vortex() {
  return {.name = "Vortex",
          .rate = 1300,
          .light = {3.4f, 0.5f, 5},
          .behaviour = {
              .origin = kVortex,
              .radius = 0.08f,
              .velocity = {0.62f, 2.3f, 0},
              .scatter = 0.24f,
              .drag = 0.15f,
              .lifetime = 2.4f,
              .turbulence = 0.12f,
              .swirl = 10,
              .colours = {{{{0.9f, 0.25f, 0.8f}}, {{1.7f, 0.14f, 1.8f}}, {{0.7f, 0.2f, 3.5f}}}},
              .first_size = 0.024f,
              .last_size = 0.024f,
              .stretch = 0.012f,
              .twinkle = 0.6f}};
}

Effect smoke() {
  return {.name = "Smoke",
          .rate = 22,
          .sprite = Sprite::kPuff,
          .behaviour = {.origin = kHearth + Vec3{0, 1.5f, 0.4f},
                        .radius = 0.3f,
                        .velocity = {0, 2.4f, 0},
                        .scatter = 0.4f,
                        .gravity = {0.35f, 0.8f, 0},
                        .drag = 0.6f,
                        .lifetime = 3.4f,
                        .turbulence = 0.4f,
                        .colours = {{{{0.06f, 0.016f, 0.004f}, 0.35f},
                                     {{0.018f, 0.012f, 0.013f}, 0.3f},
                                     {{0.004f, 0.005f, 0.008f}, 0.15f}}},
                        .first_size = 0.55f,
                        .last_size = 1.6f}};
}

Effect embers() {
  return {.name = "Embers",
          .rate = 110,
          .behaviour = {.origin = kHearth,
                        .radius = 0.6f,
                        .velocity = {0, 3.8f, 0},
                        .scatter = 1.7f,
                        .gravity = {0.2f, 1.2f, 0},
                        .drag = 0.7f,
                        .lifetime = 2.8f,
                        .turbulence = 2.4f,
                        .swirl = 0.8f,
                        .colours = {{{{9, 3.4f, 0.6f}}, {{8, 1.7f, 0.15f}}, {{5, 0.5f, 0.02f}}}},
                        .first_size = 0.022f,
                        .last_size = 0.02f,
                        .stretch = 0.02f,
                        .twinkle = 0.7f}};
}

Effect fireflies() {
  return {.name = "Fireflies",
          .rate = 45,
          .sprite = Sprite::kStar,
          .behaviour = {.origin = {0, 0.7f, 1},
                        .radius = 11,
                        .velocity = {0, 0.25f, 0},
                        .scatter = 0.6f,
                        .drag = 0.5f,
                        .lifetime = 4,
                        .turbulence = 0.5f,
                        .colours = {{{{1.6f, 2.4f, 0.4f}}, {{3, 4.5f, 0.7f}}, {{1, 2, 0.3f}}}},
                        .first_size = 0.09f,
                        .last_size = 0.09f,
                        .twinkle = 0.8f}};
}

Effect torch(int index) {
  return {.name = "Torch " + std::to_string(index + 1),
          .rate = 75,
          .sprite = Sprite::kFlame,
          .light = {6, 2.2f, 0.5f},
          .behaviour = {.origin = torch_place(index),
                        .radius = 0.17f,
                        .velocity = {0, 0.6f, 0},
                        .scatter = 0.15f,
                        .gravity = {0, 3.2f, 0},
                        .drag = 1.2f,
                        .lifetime = 0.85f,
                        .turbulence = 1.2f,
                        .colours = {{{{2.4f, 1, 0.22f}, 0.1f},
                                     {{2.2f, 0.5f, 0.05f}, 0.1f},
                                     {{0.8f, 0.06f, 0}, 0.1f}}},
                        .first_size = 0.26f,
                        .last_size = 0.08f,
                        .stretch = 0.07f}};
}

}  // namespace

std::vector<Effect> lasting_effects() {
  std::vector effects{bonfire(), fountain(), vortex(), smoke(), embers(), fireflies()};
  for (int index = 0; index < kTorchCount; ++index) effects.push_back(torch(index));
  return effects;
}

Effect firework(Random& random, uint32_t number) {
  constexpr std::array<Vec3, 5> kTints{
      {{1, 0.5f, 0.1f}, {1, 0.1f, 0.16f}, {0.1f, 0.9f, 0.45f}, {0.15f, 0.45f, 1}, {0.8f, 0.2f, 1}}};
  const Vec3 tint = kTints[number % kTints.size()];
  // Steps of the golden ratio keep bursts that follow each other apart.
  const auto across = static_cast<float>(std::fmod(number * std::numbers::phi, 1));
  const Vec3 place{-18 + 54 * across, random.between(15, 22), random.between(32, 42)};
  return {
      .name = "Firework " + std::to_string(number),
      .rate = 120'000,
      .duration = 0.01,
      .behaviour = {.origin = place,
                    .scatter = random.between(9, 15),
                    .gravity = {0, -2.2f, 0},
                    .drag = 1.9f,
                    .lifetime = random.between(1.7f, 2.5f),
                    .strand = 10,
                    .colours = {{{tint * 2 + Vec3{0.3f, 0.2f, 0.1f}}, {tint * 4}, {tint * 1.5f}}},
                    .first_size = 0.11f,
                    .last_size = 0.09f,
                    .stretch = 0.05f,
                    .twinkle = 0.5f}};
}

}  // namespace particles
