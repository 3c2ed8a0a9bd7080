// What an edit adds to a capture: steps, and the bytes that they name.
#pragma once

#include <deque>
#include <map>

#include "d3d12/stored/step_source.h"

namespace fp::edit {

struct Additions {
  uint64_t new_number() { return next_number++; }
  ObjectId new_object() { return ObjectId{new_number()}; }

  uint64_t next_number = 0;
  std::deque<Step> steps;  // To give before the next of the original's.
  std::map<uint64_t, Bytes> contents;
  std::map<Hash, Bytes> shaders;
};

// A buffer that serves one submission. Its bytes are gathered while the submission is edited.
class AddedBuffer {
 public:
  AddedBuffer(Additions& additions, std::string name)
      : additions_(additions), name_(std::move(name)) {}

  // The offset of the bytes. Throws an Error past the limit of its size.
  uint64_t append(ByteView bytes);

  bool empty() const { return bytes_.empty(); }
  ObjectId id() const { return resource_.info.id; }
  uint64_t address(uint64_t offset) const { return resource_.info.address + offset; }

  // Adds the steps that make it and fill it.
  void create(ObjectId device);
  // Of all of it, between submissions.
  Copy copy(CopyKind kind);

 private:
  Additions& additions_;
  std::string name_;
  TrackedResource resource_;
  Bytes bytes_;
};

}  // namespace fp::edit
