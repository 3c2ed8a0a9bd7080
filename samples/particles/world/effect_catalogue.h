// The effects that the show is made of.
#pragma once

#include <vector>

#include "world/effect.h"
#include "world/random.h"

namespace particles {

// Those that burn for the whole run, the most important first.
std::vector<Effect> lasting_effects();

// One burst, somewhere in the sky.
Effect firework(Random& random, uint32_t number);

}  // namespace particles
