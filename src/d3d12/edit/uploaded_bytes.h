// Knows what upload buffers hold at a point of a capture, without keeping their bytes.
#pragma once

#include "d3d12/stored/step_source.h"

namespace fp::edit {

class UploadedBytes {
 public:
  UploadedBytes(StepSource& source, Objects& resources) : source_(source), resources_(resources) {}

  void follow(const Step& step);

  // What the capture lacks is zero.
  Bytes read(const ResourceInfo& buffer, uint64_t offset, uint64_t size);

 private:
  // Offsets count from the start of the heap, which overlapping buffers share.
  struct Write {
    uint64_t copy = 0;
    uint64_t first = 0;
    uint64_t end = 0;
  };

  StepSource& source_;
  Objects& resources_;
  std::map<std::pair<ObjectId, uint64_t>, std::vector<Write>> pages_;  // Oldest first.
  std::map<uint64_t, Bytes> loaded_;                                   // For one step.
};

}  // namespace fp::edit
