// What a checkpoint's bytes were in the live run before the work that it follows.
#pragma once

#include "inspect/buffer_contents.h"
#include "inspect/checkpoints.h"

namespace fp {

class PriorContents {
 public:
  explicit PriorContents(const FrameFile& file);

  // Where that work starts: at a pass's first draw, or at the first call that a deferred checkpoint
  // stands for.
  uint64_t first_event(const CheckpointInfo& checkpoint);
  // As a blob is named. Empty unless the file holds all of those bytes.
  const std::optional<std::string>& hash(const CheckpointInfo& checkpoint);

 private:
  // In the units of a MemoryPlace, from the resource's start.
  struct Extent {
    uint64_t start = 0;
    uint64_t count = 0;
  };

  Extent extent_of(const CheckpointInfo& checkpoint);
  std::optional<std::string> find_hash(const CheckpointInfo& checkpoint);

  const FrameFile& file_;
  BufferContents buffers_;
  Statement pass_;
  std::map<CheckpointId, std::optional<std::string>> hashes_;
};

}  // namespace fp
