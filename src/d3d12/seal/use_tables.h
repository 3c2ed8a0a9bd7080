// Fills the tables of what calls do to the resources that they name: uses, copies and barriers.
#pragma once

#include "d3d12/api/call.h"
#include "d3d12/seal/record_uses.h"
#include "store/frame_writer.h"

namespace fp {

class UseTables {
 public:
  UseTables(FrameWriter& file, Objects& objects);

  // A copy that is `predicated` may not have run, so it is only a use.
  void add(int64_t event, const api::Call& call, std::span<const Descriptor> views,
           bool predicated);
  void add(int64_t event, const RecordUses::Row& row);

 private:
  void add_uses(int64_t event, std::string_view kind, std::span<const Access> accesses);
  void add_barrier(int64_t event, const D3D12_RESOURCE_BARRIER& barrier);
  void add_barriers(int64_t event, const D3D12_BARRIER_GROUP& group);

  Objects& objects_;
  Statement insert_use_, insert_copy_, insert_barrier_;
};

}  // namespace fp
