// How a frame's draws, passes and lists are laid out, and the constants of each draw.
#pragma once

#include <array>

#include "shape/contents.h"

namespace fp::bench {

constexpr uint32_t kLayerCount = 8;  // The textures of one draw.
constexpr uint32_t kMaterials = 4;   // The last is see-through. The others differ in depth bias.
constexpr uint32_t kDrawsOfMaterial = 12;
constexpr uint32_t kListsOfSubmission = 6;
constexpr uint32_t kTargets = 12;
constexpr uint32_t kPlacesOfTargets = 3;  // Where they share memory.
constexpr uint64_t kLightBytes = 64 * sizeof(float[4]);
constexpr uint64_t kConstantsStep = 256;
constexpr std::array<float, 4> kSky = {0.2f, 0.3f, 0.5f, 1};

constexpr uint64_t round_up(uint64_t value, uint64_t step) {
  return (value + step - 1) / step * step;
}

// The first item of part `index`, when `items` are cut into `parts`.
constexpr uint32_t first_of(uint64_t index, uint32_t items, uint32_t parts) {
  return index * items / parts;
}

// How many slots hold the draws' textures. Copies beyond a million go round.
uint32_t table_slots(uint32_t copies);

std::array<float, 4> next_tint(Random& random);

// Where each draw's mesh lies in this frame, one every kConstantsStep bytes.
void write_objects(uint8_t* mapped, uint32_t draws, uint32_t frame);

}  // namespace fp::bench
