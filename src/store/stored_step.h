// A row of `records` holds a small step itself, and names a larger one as a blob.
#pragma once

#include "store/frame_file.h"
#include "store/frame_writer.h"

namespace fp {

struct StoredStep {
  int64_t kind = 0;
  Bytes bytes;
};

class StepWriter {
 public:
  explicit StepWriter(FrameWriter& file);

  // Whether a step's row only names it. It must then be given to the file as a blob.
  static bool is_blob(ByteView bytes);
  // Their ids count from 1.
  void add(int64_t kind, ByteView bytes);

 private:
  Statement insert_;
};

// Reads them in order, each held to its hash.
class StoredSteps {
 public:
  // With a kind, only those.
  explicit StoredSteps(const FrameFile& file, std::optional<int64_t> kind = {});

  std::optional<StoredStep> next();
  void rewind() { last_ = 0; }

 private:
  const FrameFile& file_;
  std::optional<int64_t> kind_;
  Statement row_;
  int64_t last_ = 0;
};

}  // namespace fp
