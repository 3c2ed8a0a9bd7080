// Times a plain copy of all the assets to readback memory, which a capture's copies are held to.
#pragma once

#include "game/assets.h"
#include "shape/timed_run.h"

namespace fp::bench {

ReadbackSeconds time_readback(Gpu& gpu, const Assets& assets);

}  // namespace fp::bench
