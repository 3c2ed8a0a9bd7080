// The container that holds shaders and root signatures alike: a list of parts with four-letter
// tags.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "format/byte_stream.h"

namespace fp {

// Borrows its bytes. The checksum is left for the runtime to judge.
class Container {
 public:
  struct Part {
    std::string_view tag;
    ByteView data;
  };

  // Throws an Error for bad input.
  explicit Container(ByteView bytes);

  std::optional<ByteView> part(std::string_view tag) const;
  const std::vector<Part>& parts() const { return parts_; }

  // Without whatever followed the container in the bytes given.
  ByteView bytes() const { return bytes_; }

 private:
  ByteView bytes_;
  std::vector<Part> parts_;
};

// Follows an offset that the input gave. Throws an Error if it leads outside `bytes`.
ByteReader reader_at(ByteView bytes, uint32_t offset);

}  // namespace fp
