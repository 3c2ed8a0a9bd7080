// The back ends that this program has.
#pragma once

#include "model/backend.h"
#include "store/frame_file.h"

namespace fp {

// Call it once, before any file is opened. The first is the default.
void set_backends(std::vector<const Backend*> all);

// For what names no API, as a spool or `frameproof adapters`.
const Backend& default_backend();
// These throw an Error for an API that has none.
const Backend& backend_named(std::string_view api);
const Backend& backend_of(const FrameFile& file);

}  // namespace fp
