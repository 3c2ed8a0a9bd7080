// Bytes as the text of a data URL.
#pragma once

#include <string>

#include "base/bytes.h"

namespace fp {

std::string base64(ByteView bytes);

}  // namespace fp
