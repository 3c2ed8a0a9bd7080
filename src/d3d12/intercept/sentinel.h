// Ties a wrapper's life to that of the runtime's object, which can outlive the program's last
// reference.
#pragma once

#include <memory>

#include "d3d12/intercept/wrapper.h"

namespace fp::intercept {

// Registers the wrapper, and leaves it in the object's private data. When the runtime lets go of
// that, the recorder is told and the wrapper is freed. On failure both happen at once, and it
// throws.
void attach_sentinel(std::shared_ptr<Wrapper> wrapper);

}  // namespace fp::intercept
