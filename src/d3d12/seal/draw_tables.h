// Walks a submission's calls, and fills the tables of draws, bindings and uses.
#pragma once

#include "d3d12/seal/binding_tables.h"
#include "d3d12/seal/event_tables.h"
#include "d3d12/seal/use_tables.h"

namespace fp {

class DrawTables {
 public:
  DrawTables(FrameWriter& file, SealedObjects& objects);

  // `places` has one entry for each call. The plan's first pass has the id `first_pass`.
  void add(const records::Submission& submission, std::span<const EventPlace> places,
           int64_t first_pass);

 private:
  void add_draw(int64_t event, const api::Call& call, std::optional<int64_t> pass);
  int64_t state_id();

  SealedObjects& objects_;
  BindingTables bindings_;
  UseTables uses_;
  Statement insert_draw_, insert_state_;
  ListState state_;
  std::map<std::pair<D3D12_PRIMITIVE_TOPOLOGY, std::string>, int64_t> states_;
};

}  // namespace fp
