// Seals a spool in this process, with a progress bar and a note on the file.
#pragma once

#include "engine/sealing.h"

namespace fp {

// Once `should_stop` gives true, an Error is thrown and nothing is written.
SealedFile seal_and_tell(SealRequest request, const std::function<bool()>& should_stop);

}  // namespace fp
