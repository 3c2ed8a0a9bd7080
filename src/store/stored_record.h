// A row of `records` holds a small record itself, and names a larger one as a blob.
#pragma once

#include "store/frame_file.h"

namespace fp {

constexpr size_t kLargestRecordInRow = size_t{16} * 1024;

// The row's first two columns are `data` and `blob`.
inline Bytes stored_record(const FrameFile& file, const Statement& row) {
  if (const std::string blob = row.string(1); !blob.empty()) return file.blob(blob);
  const ByteView bytes = row.bytes(0);
  return {bytes.begin(), bytes.end()};
}

}  // namespace fp
