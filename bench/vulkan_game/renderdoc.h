// Lets RenderDoc capture the chosen frame. With no window, no key can ask it to.
#pragma once

#include "shape/timed_run.h"

namespace fp::bench {

// Changes nothing unless RenderDoc's layer came with the instance.
void capture_with_renderdoc_if_loaded(Phases& phases);

}  // namespace fp::bench
