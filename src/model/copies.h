// The kinds of copy that a capture makes, its passes, and the gaps where it could make none.
#pragma once

#include "base/hash.h"
#include "format/ids.h"

namespace fp {

// These numbers are stored.
enum class CopyKind : uint8_t {
  // Checkpoints, which replay compares.
  Target = 0,
  Output = 1,
  Input = 2,
  Present = 3,
  Transfer = 4,
  // Contents, which replay puts back.
  Initial = 16,
  CpuWrite = 17,
  Query = 18,
  Undefined = 19,  // What a discard or an aliasing barrier happened to leave.
  Tile = 20,       // The initial contents of one tile of a reserved texture.
  Records = 21,    // What a call read that holds addresses or identifiers.
  Geometry = 22,   // What an acceleration structure was built from, before the capture.
  // The value that SetPredication reads, kept on the GPU.
  Predicate = 32,
  // Read for the recorder's own use, and in no stored plan.
  Kept = 33,
};

constexpr bool is_checkpoint(CopyKind kind) { return kind < CopyKind::Initial; }
std::string_view kind_name(CopyKind kind);

struct Pass {
  uint32_t first = 0;  // Its first draw.
  uint32_t last = 0;   // Its last draw.
  uint32_t draws = 0;

  bool operator==(const Pass&) const = default;
};

// These numbers are stored. docs/checkpoints.md says what each means.
enum class GapKind : uint8_t {
  OutputLimit = 0,
  Budget = 1,
  WrongState = 2,
  Unsupported = 3,
  CopyFailed = 4,
  ForeignList = 5,
  UnmetWait = 6,
  Truncated = 7,
  Fault = 8,
  SnapshotLimit = 9,
  Hang = 10,
  Undefined = 11,
  CaptureLimit = 12,
};

std::string_view kind_name(GapKind kind);

struct Gap {
  GapKind kind{};
  uint32_t call = 0;
  ObjectId resource = ObjectId::None;
  std::string reason;
};

}  // namespace fp
