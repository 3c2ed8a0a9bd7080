// Replaces and inserts calls in a submission, and keeps its plan and its events in step.
#pragma once

#include <map>

#include "d3d12/stored/step_source.h"

namespace fp::edit {

// Calls keep their original numbers until finish().
class TapeEdit {
 public:
  explicit TapeEdit(const Step& submission);

  const std::vector<api::Call>& calls() const { return calls_; }

  steps::Submission& submission() { return submission_; }

  void replace(uint32_t number, const api::CallType auto& call) {
    changes_[number].itself.clear();
    add(changes_[number].itself, call);
  }
  void insert_before(uint32_t number, const api::CallType auto& call) {
    add(changes_[number].before, call);
  }
  // Encoded calls that name no view. The copies that followed it follow the last.
  void replace_by(uint32_t number, std::vector<Bytes> calls) {
    changes_[number].itself = {std::move(calls.back())};
    calls.pop_back();
    changes_[number].before = std::move(calls);
  }
  // These come behind the copies that follow the call.
  void insert_after(uint32_t number, const api::CallType auto& call) {
    add(changes_[number].after, call);
  }

  Step finish();

 private:
  struct Change {
    std::vector<Bytes> before, itself, after;
  };

  static void add(std::vector<Bytes>& calls, const auto& call) {
    ByteWriter out;
    api::encode(out, call);
    calls.push_back(out.copy());
  }

  steps::Submission submission_;
  std::vector<int64_t> events_;
  api::Arena arena_;
  std::vector<api::Call> calls_;
  std::vector<uint32_t> starts_;  // Of each list.
  std::map<uint32_t, Change> changes_;
};

}  // namespace fp::edit
