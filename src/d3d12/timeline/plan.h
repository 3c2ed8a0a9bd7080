// Which parts of resources are copied where in a submission. Calls are numbered from 0 across all
// of its lists.
#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "d3d12/timeline/layouts.h"
#include "d3d12/timeline/region.h"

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

struct Copy {
  uint64_t id = 0;  // Of its row in `checkpoints` or `contents`.
  CopyKind kind{};
  Region region;
  DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;  // How to read it.
  uint32_t after = 0;                        // The call that it follows.
  uint32_t reader = 0;                       // Of an input or of records: the call that reads them.
  D3D12_RESOURCE_STATES from{};              // The state before the copy.
  D3D12_RESOURCE_STATES back{};              // The state that it must leave.
  D3D12_RESOURCE_STATES depth_state{};       // For a stencil plane: that of the depth beside it.
  bool splitting = false;  // A split barrier from `back` to `from` is ended, then begun again.
  bool read_only = false;  // It may not pass through COPY_DEST.
  uint32_t pass = 0;       // From 1 within the plan, or 0.
  bool inferred = false;
  bool order_dependent = false;
  bool deferred = false;  // An output or input that could not be taken next to its call.
  Layouts layouts;        // It leaves these for COMMON first, and comes back to them last.
  uint64_t staging = 0;   // The most readback memory that it takes.

  // The GPU cannot copy from a readback heap, so the CPU reads it once the batch has run.
  bool is_mapped() const { return kind == CopyKind::Transfer && staging == 0; }

  auto fields(this auto& s) {
    return std::tie(s.id, s.kind, s.region, s.format, s.after, s.reader, s.from, s.back,
                    s.depth_state, s.splitting, s.read_only, s.pass, s.inferred, s.order_dependent,
                    s.deferred, s.layouts, s.staging);
  }
};

struct RestoredState {
  ObjectId resource = ObjectId::None;
  uint32_t subresource = 0;
  D3D12_RESOURCE_STATES state{};

  bool operator==(const RestoredState&) const = default;
  auto fields(this auto& s) { return std::tie(s.resource, s.subresource, s.state); }
};

// The submission is split here, so that readback memory can drain.
struct Cut {
  uint32_t after = 0;                   // The call that it follows.
  uint32_t copy = 0;                    // The index of the first copy behind it.
  std::vector<RestoredState> restored;  // What decays at the split.

  auto fields(this auto& s) { return std::tie(s.after, s.copy, s.restored); }
};

struct Pass {
  uint32_t first = 0;  // Its first draw.
  uint32_t last = 0;   // Its last draw.
  uint32_t draws = 0;

  bool operator==(const Pass&) const = default;
  auto fields(this auto& s) { return std::tie(s.first, s.last, s.draws); }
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
};

std::string_view kind_name(GapKind kind);

struct Gap {
  GapKind kind{};
  uint32_t call = 0;
  ObjectId resource = ObjectId::None;
  std::string reason;

  auto fields(this auto& s) { return std::tie(s.kind, s.call, s.resource, s.reason); }
};

struct Plan {
  std::vector<Copy> copies;  // In the order in which they run.
  std::vector<Cut> cuts;
  std::vector<Pass> passes;
  std::vector<Gap> gaps;
  std::vector<uint32_t> unreplayable;  // Calls with addresses that replay cannot translate.
  // Calls that read records, or use acceleration structures.
  std::vector<uint32_t> addressed;
  std::vector<Copy> records;  // Read while it was planned, in the order of their readers.

  // Adds the part that follows this one.
  void append(Plan next);

  auto fields(this auto& s) {
    return std::tie(s.copies, s.cuts, s.passes, s.gaps, s.unreplayable, s.addressed, s.records);
  }
};

}  // namespace fp
