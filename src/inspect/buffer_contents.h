// Works out what a buffer held at an event, from contents, checkpoints and the copies between them.
#pragma once

#include <memory>
#include <vector>

#include "format/ids.h"
#include "store/frame_file.h"

namespace fp {

struct BufferBytes {
  Bytes bytes;              // 0 where unknown.
  std::vector<bool> known;  // One for each byte.

  // Whether all of these bytes are there, and known.
  bool holds(uint64_t offset, uint64_t size) const;
};

BufferBytes all_known(Bytes bytes);

// Remembers what it has read, so keep one for many questions. The file must outlive it.
class BufferContents {
 public:
  explicit BufferContents(const FrameFile& file);
  ~BufferContents();

  // The bytes from `start` on, as `event` found them: before it ran. The result stops at the
  // buffer's end. Bytes that the GPU wrote and no checkpoint holds are unknown. Throws an Error if
  // the resource is not a buffer.
  BufferBytes before(uint64_t event, ObjectId buffer, uint64_t start, uint64_t size);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fp
