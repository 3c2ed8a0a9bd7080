// One event's use of a run of bytes or subresources, as the checks see it.
#pragma once

#include <span>

#include "d3d12/interpret/access.h"
#include "d3d12/interpret/subresources.h"

namespace fp {

struct Touch {
  TrackedResource* resource = nullptr;
  Range parts;  // Bytes of a buffer, or subresources of a texture.
  Use use;
  bool exact = false;  // It uses every byte of `parts`, as a copy between buffers does.

  ObjectId id() const { return resource->info.id; }
  bool is_buffer() const { return fp::is_buffer(resource->info.desc); }
  bool sure() const { return use.certainty == Certainty::Declared; }
  std::optional<Hash> shader() const {
    return use.shader ? std::optional(use.shader->hash) : std::nullopt;
  }
  Range subresources() const { return is_buffer() ? Range{0, 1} : parts; }
};

// Subresources that follow each other make one Touch.
void add_touches(std::span<const Access> accesses, std::vector<Touch>& out);

inline std::string_view use_verb(bool writes) { return writes ? "writes" : "reads"; }

}  // namespace fp
