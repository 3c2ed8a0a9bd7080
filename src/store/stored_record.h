// A row of `records` holds a small record itself, and names a larger one as a blob.
#pragma once

#include "store/frame_file.h"
#include "store/frame_writer.h"

namespace fp {

struct StoredRecord {
  int64_t kind = 0;
  Bytes bytes;
};

class RecordWriter {
 public:
  explicit RecordWriter(FrameWriter& file);

  // Their ids count from 1.
  void add(int64_t kind, ByteView bytes);

 private:
  FrameWriter& file_;
  Statement insert_;
};

// Reads them in order, each held to its hash.
class StoredRecords {
 public:
  // With a kind, only those.
  explicit StoredRecords(const FrameFile& file, std::optional<int64_t> kind = {});

  std::optional<StoredRecord> next();
  void rewind() { last_ = 0; }

 private:
  const FrameFile& file_;
  std::optional<int64_t> kind_;
  Statement row_;
  int64_t last_ = 0;
};

}  // namespace fp
