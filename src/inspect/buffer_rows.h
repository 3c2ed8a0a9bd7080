// Reads a page of a buffer as typed rows.
#pragma once

#include "inspect/redo.h"
#include "store/frame_file.h"

namespace fp {

constexpr uint64_t kMostBufferRows = 100000;

// Give one of `checkpoint`, `contents`, and `resource` with `event` or `after`.
struct BufferQuery {
  std::optional<uint64_t> checkpoint;
  std::optional<uint64_t> contents;
  std::optional<ObjectId> resource;
  std::optional<uint64_t> event;  // The buffer as this event found it.
  std::optional<uint64_t> after;  // As this event left it.
  std::optional<uint64_t> command;
  std::optional<std::string>
      layout;                      // As "float3 position; uint id". Else as it is bound, or words.
  std::optional<uint64_t> offset;  // The byte of the buffer at which row 0 starts.
  uint64_t first = 0;
  uint64_t count = 100;  // At most kMostBufferRows.
};

// docs/commands.md has the keys. A bad query or layout throws an Error that names the cause.
std::string buffer_rows_json(const FrameFile& file, const BufferQuery& query, Redo* redo = nullptr);

}  // namespace fp
