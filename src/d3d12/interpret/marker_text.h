// The text of a marker, from any of the encodings that PIX has used.
#pragma once

#include <string>

#include "base/bytes.h"
#include "base/hash.h"

namespace fp {

// Takes the arguments of BeginEvent or SetMarker. Always valid UTF-8, and never throws.
std::string marker_text(uint32_t metadata, ByteView data);

}  // namespace fp
