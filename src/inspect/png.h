// Encodes a picture as a PNG file.
#pragma once

#include "inspect/picture.h"

namespace fp {

Bytes encode_png(const Picture& picture);

}  // namespace fp
