// Describes what a draw or a dispatch has bound, as rows of `bindings` and `possible_uses`.
#pragma once

#include "d3d12/interpret/bindings.h"
#include "d3d12/tables/binding_rows.h"
#include "d3d12/tables/pipeline_tables.h"

namespace fp {

class BindingTables {
 public:
  using Rows = std::vector<BindingRow>;

  BindingTables(FrameWriter& file, SealedObjects& objects)
      : objects_(objects), sets_(file, view_json) {}

  // Descriptors and resources may have changed.
  void start_submission();

  // The capture did not follow what a `skipped` call reaches, so the stored descriptors may be
  // older.
  void add(int64_t event, const Action& action, bool skipped);
  // Gives what the shaders reach through records alone. These are uses, and too many to be
  // bindings.
  void follow_records(int64_t event, const Action& action, const CallRecords& records,
                      const std::function<void(const Rows&)>& use);

 private:
  // The bindings of a draw's tables, and the sets of what its large arrays hold.
  struct TableSets {
    std::optional<int64_t> listed;
    std::vector<int64_t> possible;
  };

  const NamedBinding* named_at(const Reach& reach, uint32_t index) const;
  BindingRow row_for(const Reach& reach, uint32_t index = 0) const;
  BindingRow root_view(const Binding& binding);
  void add_static_samplers(const Action& action, Rows& rows);
  Rows fixed_rows(const Action& draw, bool skipped);
  void add_geometry(const Action& draw, const ListState& state, Rows& rows);
  void add_table(const Binding& binding, bool skipped, Rows& listed,
                 std::vector<int64_t>& possible);
  std::optional<int64_t> set_of_array(ObjectId heap, Range slots, const Reach& reach);
  void add_slot(BindingRow row, const Reach& reach, const Descriptor& view, Rows& rows);

  SealedObjects& objects_;
  BindingSets sets_;
  // These last for one submission.
  std::optional<Bindings> bindings_;
  std::map<std::vector<uint64_t>, TableSets> tables_;
  std::map<std::pair<uint64_t, uint64_t>, Rows> samplers_;  // By pipeline and root signature.
  using Slots = std::tuple<ObjectId, uint64_t, uint64_t, D3D12_DESCRIPTOR_RANGE_TYPE, bool, bool>;
  std::map<Slots, std::optional<int64_t>> arrays_;
};

}  // namespace fp
