// The back ends that this program has.
#pragma once

#include "model/backend.h"
#include "store/frame_file.h"

namespace fp {

// Call it once, before any file is opened. The first is the default.
void set_backends(std::vector<const Backend*> all);

// For what names no API.
const Backend& default_backend();
// The one that a name of a runtime looks meant for, or else the default.
const Backend& backend_for_runtime(const std::string& runtime);
// These throw an Error for an API that has none.
const Backend& backend_named(std::string_view api);
const Backend& backend_of(const FrameFile& file);

}  // namespace fp
