// Works out what a buffer held at an event, from contents, checkpoints and the copies between them.
#pragma once

#include "inspect/origins.h"
#include "inspect/redo.h"

namespace fp {

struct BufferBytes {
  Bytes bytes;              // 0 where unknown.
  std::vector<bool> known;  // One for each byte.
  // Why some are not: the writes, in the order of their events.
  std::vector<ResourceChange> missing;
  std::optional<Provenance> provenance;  // If any were redone.

  // Whether all of these bytes are there, and known.
  bool holds(uint64_t offset, uint64_t size) const;
};

BufferBytes all_known(Bytes bytes);

// Remembers what it has read, so keep one for many questions. The file must outlive it.
class BufferContents {
 public:
  explicit BufferContents(const FrameFile& file, Redo* redo = nullptr)
      : origins_(file), redo_(redo) {}

  // The bytes from `start` on. The result stops at the buffer's end. Bytes that the GPU wrote and
  // no checkpoint holds are redone, or else unknown. Throws an Error if the resource is not a
  // buffer.
  BufferBytes at(Moment moment, ObjectId buffer, uint64_t start, uint64_t size);
  // As `event` found them: before it ran.
  BufferBytes before(uint64_t event, ObjectId buffer, uint64_t start, uint64_t size) {
    return at({.event = event}, buffer, start, size);
  }

  Origins& origins() { return origins_; }
  // It lasts until the next.
  const Bytes& blob(const std::string& hash);

 private:
  void add_redone(Moment moment, const Region& region, BufferBytes& into);

  Origins origins_;
  Redo* redo_;
  std::map<std::string, Bytes> blobs_;
  uint64_t cached_bytes_ = 0;
};

}  // namespace fp
