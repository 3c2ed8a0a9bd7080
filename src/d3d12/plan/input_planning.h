// Plans the calls that take their arguments from buffers: reads their records, and copies them.
#pragma once

#include "d3d12/interpret/call_records.h"
#include "d3d12/plan/planning.h"

namespace fp {

class InputPlanning {
 public:
  InputPlanning(Planning& at, bool reads_addresses) : at_(at), reads_addresses_(reads_addresses) {}

  struct Reading {
    std::expected<CallRecords, std::string> records = std::unexpected("");
    std::vector<Copy> wanted;  // Unless this is empty, the action must be read again.
    bool must_run = false;     // Calls that have not run may write what is wanted.
  };

  Reading read(const Action& action, bool may_run);
  void give(const Copy& records, std::expected<Bytes, std::string> bytes);

  // Once it has been read, if it is `addressed`.
  void want(const Action& action, const std::expected<CallRecords, std::string>& records);
  // What a driver says of a structure's size differs from one driver to the next.
  void keep_sizes(std::vector<Access> named);

  // Each action, before its writes.
  void follow_scope(const Action& action);
  void note_writes(std::span<const Access> accesses);
  bool has_unrun_writes() const { return !unrun_.empty(); }
  void all_has_run() { unrun_.clear(); }

 private:
  Planning& at_;
  bool reads_addresses_;
  std::map<ObjectId, RangeSet> unrun_;  // What was written, by heap for placed buffers.
  // No call of a render pass may read what the pass writes, so that counts only from its end on, or
  // from a barrier with which a program breaks the rule.
  bool in_pass_ = false;
  std::map<ObjectId, RangeSet> written_in_pass_;
  std::map<Region, std::expected<Bytes, std::string>> given_;  // For the current call.
};

}  // namespace fp
