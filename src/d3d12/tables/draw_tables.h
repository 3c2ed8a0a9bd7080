// Fills the tables of draws, bindings and uses from a submission's actions.
#pragma once

#include "d3d12/tables/binding_tables.h"
#include "d3d12/tables/read_copies.h"
#include "d3d12/tables/record_tables.h"
#include "d3d12/tables/use_tables.h"

namespace fp {

class DrawTables {
 public:
  DrawTables(FrameWriter& file, SealedObjects& objects, ReadCopies& read);

  // The plan's first pass has the id `first_pass`.
  void start_submission(const Plan& plan, int64_t first_pass);
  void add(int64_t event, const Action& action);
  void end_submission(int64_t last_event) { uses_.end_submission(last_event); }

 private:
  // Returns how many commands ran, for an ExecuteIndirect whose records are known.
  std::optional<int64_t> add_records(int64_t event, const Action& action);
  std::optional<int64_t> pass_at(uint32_t call) const;
  int64_t state_id(const ListState& state);

  FrameWriter& file_;
  SealedObjects& objects_;
  ReadCopies& read_;
  BindingTables bindings_;
  RecordTables records_;
  UseTables uses_;
  const Plan* plan_ = nullptr;
  int64_t first_pass_ = 0;
  std::optional<int64_t> state_;  // Of the latest draw, until a call changes any of it.
  std::map<std::pair<D3D12_PRIMITIVE_TOPOLOGY, std::string>, int64_t> states_;
};

}  // namespace fp
