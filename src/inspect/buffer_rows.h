// Reads a page of a buffer as typed rows.
#pragma once

#include "inspect/checkpoints.h"

namespace fp {

constexpr uint64_t kMostBufferRows = 100000;

// Give one of `checkpoint`, `contents`, and `resource` with `event` or `after`.
struct BufferQuery {
  std::optional<uint64_t> checkpoint;
  std::optional<uint64_t> contents;
  std::optional<ObjectId> resource;
  std::optional<uint64_t> event;      // The buffer as this event found it.
  std::optional<uint64_t> after;      // As this event left it.
  std::optional<std::string> layout;  // As "float3 position; uint id". Else reflection, or words.
  std::optional<uint64_t> offset;     // The byte of the buffer at which row 0 starts.
  uint64_t first = 0;
  uint64_t count = 100;  // At most kMostBufferRows.
};

// A bad query or layout throws an Error that names the cause.
//
// {"resource": 40, "resource_name": "Pool", "layout": "reflection", "shader": "ab12...",
//  "offset": 0, "stride": 16, "total_rows": 768, "first": 0,
//  "columns": [{"name": "position", "type": "float3", "offset": 0},
//              {"name": "id", "type": "uint", "offset": 12}],
//  "rows": [{"row": 0, "offset": 0, "values": [[1.5, "NaN", 0], 7]}],
//  "source": "live", "missing": []}
// `layout` is "reflection", "given" or "words"; `shader` is null but for the first. There is one of
// `values` for each column: a number, a boolean, or a flat array of them for a vector, a matrix or
// an array. Strings stand for "NaN", "Infinity", "-Infinity", and for 64-bit integers, in decimal.
// A value is null where the capture does not hold its bytes. `source` is then "unknown", and
// `missing` has the writes that are to blame, as missing_json gives them.
std::string buffer_rows_json(const FrameFile& file, const BufferQuery& query);

}  // namespace fp
