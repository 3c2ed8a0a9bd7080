// Turns a `set` rule into the words that it writes, with a shader's reflection.
#pragma once

#include "d3d12/edit/rule.h"

namespace fp::edit {

struct ConstantWords {
  uint32_t slot = 0;
  uint32_t space = 0;
  std::map<uint32_t, uint32_t> words;  // By their offsets in bytes.
};

// Empty if the shader has no such constant. Throws an Error if the values do not fit it.
std::optional<ConstantWords> constant_words(const Constant& constant, ByteView shader);

// The bytes of a constant buffer that the shader declares, or else the most that any can have.
uint32_t constant_buffer_size(ByteView shader, uint32_t slot, uint32_t space);

}  // namespace fp::edit
