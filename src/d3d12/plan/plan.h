// Which parts of resources are copied where in a submission. Calls are numbered from 0 across all
// of its lists.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "d3d12/interpret/objects.h"
#include "model/copies.h"
#include "model/region.h"

namespace fp {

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
  bool deferred = false;         // An output or input that could not be taken next to its call.
  Layouts layouts;               // It leaves these for COMMON first, and comes back to them last.
  uint64_t staging = 0;          // The most readback memory that it takes.
  SamplePattern sample_pattern;  // To set for a copy outside the program's lists. It is not stored.

  // The GPU cannot copy from a readback heap, so the CPU reads it once the batch has run.
  bool is_mapped() const { return kind == CopyKind::Transfer && staging == 0; }
};

struct RestoredState {
  ObjectId resource = ObjectId::None;
  uint32_t subresource = 0;
  D3D12_RESOURCE_STATES state{};
  // A split barrier from `state` is open. It is ended before the split, and begun again behind it.
  bool splitting = false;
  D3D12_RESOURCE_STATES split_to{};

  bool operator==(const RestoredState&) const = default;
};

// The submission is split here, so that readback memory can drain, or the CPU can read something.
struct Split {
  uint32_t after = 0;                   // The call that it follows.
  uint32_t copy = 0;                    // The index of the first copy behind it.
  std::vector<RestoredState> restored;  // What decays at the split.
};

// The GPU showed that a call which can write there changed nothing.
struct Unchanged {
  uint32_t call = 0;
  Region region;
};

struct Plan {
  std::vector<Copy> copies;  // In the order in which they run.
  std::vector<Split> splits;
  std::vector<Pass> passes;
  std::vector<Gap> gaps;
  std::vector<uint32_t> unreplayable;  // Calls with addresses that replay cannot translate.
  // Calls that read records, or use acceleration structures.
  std::vector<uint32_t> addressed;
  std::vector<Copy> records;  // Read while it was planned, in the order of their readers.
  // Outputs of which only what their call changes is read back, in the order of the calls. A split
  // follows the last. They are never stored: with_findings() makes copies and `unchanged` of them.
  std::vector<Copy> sifted;
  std::vector<Unchanged> unchanged;

  // Adds the part that follows this one.
  void append(Plan next);
  void leave_out(uint32_t call);
  bool is_left_out(uint32_t call) const { return std::ranges::binary_search(unreplayable, call); }
};

}  // namespace fp
