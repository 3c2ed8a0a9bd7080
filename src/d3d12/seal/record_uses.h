// Gathers what one call reaches through its records, as few rows of `uses`.
#pragma once

#include <set>

#include "d3d12/seal/binding_rows.h"
#include "d3d12/timeline/call_records.h"

namespace fp {

class RecordUses {
 public:
  struct Row {
    std::string_view kind;
    bool writes = false;
    ResourcePart part;

    auto operator<=>(const Row&) const = default;
  };

  explicit RecordUses(Objects& objects) : objects_(objects) {}

  void add(std::span<const BindingRow> bindings);
  // The blocks and acceleration structures that the call's own arguments do not name.
  void add(const api::Call& call, const CallRecords& records);
  // What a build or a work graph uses as room to work in.
  void add_scratch(const api::Call& call, const Bindings& bound);

  // Parts of a buffer that touch are joined.
  std::vector<Row> rows() const;

 private:
  void add(std::string_view kind, bool writes, const ResourcePart& part);

  Objects& objects_;
  std::set<Row> rows_;
};

}  // namespace fp
