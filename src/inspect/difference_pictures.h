// Pictures of two versions of a checkpoint, and of where they differ.
#pragma once

#include "inspect/picture.h"

namespace fp {

struct DifferencePictures {
  Picture expected;
  Picture actual;  // On the same scale of brightness.
  // Equal texels are dim. The others go from yellow to red as the error grows, or are magenta for a
  // NaN or an infinity.
  Picture difference;
  uint64_t sample = 0;  // The first that differs.
  uint32_t shrunk = 1;  // A pixel is the worst of so many texels each way.
};

// Both hold all samples. Empty for what is measured in words, or has no picture.
std::optional<DifferencePictures> difference_pictures(const CheckpointInfo& checkpoint,
                                                      ByteView expected, ByteView actual,
                                                      uint32_t longest_side);

}  // namespace fp
