// Writes the container of a shader or a root signature, with the checksum that runtimes ask for.
#pragma once

#include <span>
#include <string_view>

#include "base/bytes.h"
#include "base/hash.h"
#include "d3d12/shader/container.h"

namespace fp::edit {

inline ByteView bytes_of_words(std::span<const uint32_t> words) {
  return view_bytes(words.data(), words.size_bytes());
}

Bytes write_container(const std::vector<Container::Part>& parts);

// With these parts in place of its own, and without those that name or describe its old program.
Bytes with_parts(const Container& shader, const std::vector<Container::Part>& parts);

}  // namespace fp::edit
