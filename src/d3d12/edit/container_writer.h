// Writes the container of a shader or a root signature, with the checksum that runtimes ask for.
#pragma once

#include <span>
#include <string_view>

#include "base/bytes.h"
#include "base/hash.h"

namespace fp::edit {

struct ContainerPart {
  std::string_view tag;
  std::span<const uint32_t> words;
};

Bytes write_container(std::initializer_list<ContainerPart> parts);

}  // namespace fp::edit
