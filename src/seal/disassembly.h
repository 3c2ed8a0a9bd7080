// How sealing asks for the text of shaders, which only the system's compiler can give.
#pragma once

#include <functional>
#include <string>

#include "base/bytes.h"

#include "base/hash.h"

namespace fp {

struct Disassembly {
  std::string text;
  std::string error;  // Why there is no text.
};

// Gives one result for each shader.
using Disassembler = std::function<std::vector<Disassembly>(std::span<const ByteView> shaders)>;

}  // namespace fp
