// Times a plain copy of all the assets to readback memory, which a capture's copies are held to.
#pragma once

#include "game/assets.h"

namespace fp::bench {

struct ReadbackSeconds {
  double allocating = 0;
  double copying = 0;  // From the first call on the list until the GPU has finished.
};

ReadbackSeconds time_readback(Gpu& gpu, const Assets& assets);

}  // namespace fp::bench
