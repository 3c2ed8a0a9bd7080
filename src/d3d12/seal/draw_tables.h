// Walks a submission's calls, and fills the tables of draws, bindings and uses.
#pragma once

#include "d3d12/seal/binding_tables.h"
#include "d3d12/seal/event_tables.h"
#include "d3d12/seal/read_copies.h"
#include "d3d12/seal/record_tables.h"
#include "d3d12/seal/use_tables.h"

namespace fp {

class DrawTables {
 public:
  DrawTables(FrameWriter& file, SealedObjects& objects, ReadCopies& read);

  // `places` has one entry for each call. The plan's first pass has the id `first_pass`.
  void add(const records::Submission& submission, std::span<const EventPlace> places,
           int64_t first_pass);

 private:
  // Returns how many commands ran, for an ExecuteIndirect whose records are known.
  std::optional<int64_t> add_records(int64_t event, const api::Call& call, const ReadBytes& read);
  void add_draw(int64_t event, const api::Call& call, std::optional<int64_t> pass,
                std::optional<int64_t> commands, bool skipped);
  DrawShape shape_of(const api::Call& call);
  std::optional<std::string> program_name();
  int64_t state_id();

  SealedObjects& objects_;
  ReadCopies& read_;
  BindingTables bindings_;
  RecordTables records_;
  UseTables uses_;
  Statement insert_draw_, insert_state_;
  ListState state_;
  std::map<std::pair<D3D12_PRIMITIVE_TOPOLOGY, std::string>, int64_t> states_;
};

}  // namespace fp
