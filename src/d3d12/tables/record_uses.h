// Gathers what one call reaches through its records, as few rows of `uses`.
#pragma once

#include <set>

#include "d3d12/interpret/call_records.h"
#include "seal/binding_sets.h"

namespace fp {

class RecordUses {
 public:
  // Starts with the blocks and acceleration structures that the call's own arguments do not name.
  RecordUses(const Action& action, const CallRecords& records);

  void add(std::span<const BindingRow> bindings);

  // Parts of a buffer that touch are joined.
  std::vector<UseRow> rows() const;

 private:
  void add(std::string_view kind, bool writes, const ResourcePart& part);

  std::set<UseRow> rows_;
};

}  // namespace fp
