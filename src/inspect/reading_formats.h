// Chooses the format in which a texture's bytes are read, where views give them their type.
#pragma once

#include <map>

#include "inspect/checkpoints.h"

namespace fp {

// Whether the format leaves open what its bits mean. The planes of depth and stencil do not.
bool is_typeless(std::string_view format);

// The formats of the copy's family that have a type.
std::vector<std::string> typed_formats(const CheckpointInfo& copy);

// How a view of this format reads the copy. Empty if it cannot, or if the plane has a fixed format.
std::optional<std::string> format_through(const CheckpointInfo& copy, std::string_view view);

// For --format. Throws an Error that lists the formats which fit.
void read_as(CheckpointInfo& copy, const std::string& format);

// What a reader must be told where views have several formats, or none is known.
std::optional<std::string> format_note(const CheckpointInfo& copy);

class ViewFormats {
 public:
  explicit ViewFormats(const FrameFile& file) : file_(file) {}

  // Fills in `viewed_as` of a typeless copy, and gives it the first of those formats.
  void resolve(CheckpointInfo& copy);

 private:
  struct View {
    std::string format;
    uint64_t first_mip = 0;
    uint64_t mips = 0;
    uint64_t first_slice = 0;
    uint64_t slices = 0;
  };

  const std::vector<View>& views_of(ObjectId resource);

  const FrameFile& file_;
  std::map<ObjectId, std::vector<View>> views_;
};

}  // namespace fp
