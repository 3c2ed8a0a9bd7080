// Fills the tables of resources, passes, checkpoints, contents and gaps.
#pragma once

#include <span>

#include "d3d12/seal/event_tables.h"

namespace fp {

class CopyTables {
 public:
  explicit CopyTables(FrameWriter& file);

  void add(const ResourceInfo& resource);
  void add(const records::Name& name);
  // `places` has one entry for each of the plan's calls.
  void add(const Plan& plan, std::span<const EventPlace> places);
  void add(const records::Data& data);
  void add(const Gap& gap, std::optional<int64_t> event);

  // Each copy whose data never came is a gap.
  void finish();

  int64_t passes() const { return passes_; }
  int64_t checkpoints() const { return checkpoints_; }
  int64_t gaps() const { return gaps_; }

 private:
  struct Planned {
    Copy copy;
    int64_t event = 0;
    std::optional<int64_t> pass;
  };
  // A copy's plan and its data arrive apart, in either order.
  struct Halves {
    std::optional<Planned> planned;
    std::optional<records::Data> data;
  };
  using Key = std::pair<bool, uint64_t>;

  void join(const Key& key);
  void add_row(const Planned& planned, Hash blob);

  Statement insert_resource_, set_name_, insert_pass_, insert_checkpoint_, insert_contents_,
      insert_gap_;
  std::map<ObjectId, D3D12_RESOURCE_DESC> resources_;
  std::map<Key, Halves> waiting_;
  int64_t passes_ = 0;
  int64_t checkpoints_ = 0;
  int64_t gaps_ = 0;
};

}  // namespace fp
