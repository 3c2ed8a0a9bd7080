// Plans the copies of one submission from its actions. It calls no runtime, writes nothing, waits
// for nothing and changes no object: what it needs, and what follows from the submission, it
// returns.
#pragma once

#include <expected>

#include "d3d12/plan/planned.h"
#include "d3d12/plan/summary.h"

namespace fp {

class Planner {
 public:
  // `markers` are those that are open on the queue.
  Planner(PlanRequest request, Summary summary, Objects& objects, std::vector<std::string> markers);
  ~Planner();

  // The lists must be interpreted with these, whose states the planner moves.
  DraftObjects& objects();

  struct Needs {
    std::optional<Planned> part;  // All before the action, which must run first.
    std::vector<Copy> records;    // Then each of these must be read, and given.
  };

  // Each action in order. If it has needs, the same action is to be added again once they are met.
  std::optional<Needs> add(const Action& action);
  // The copy is one of those needed, with its id.
  void give(const Copy& records, std::expected<Bytes, std::string> bytes);

  // Asks for a split before the action that is added next, and gives the call that it follows.
  // Empty if there can be none.
  std::optional<uint32_t> split_here();

  Planned finish();

 private:
  class Walk;
  std::unique_ptr<Walk> walk_;
};

// Reads records that were kept from an earlier run.
using KeptRecords = std::function<std::expected<Bytes, std::string>(const Copy&)>;

// Plans a submission that nothing runs meanwhile, and joins its parts. Of their uses and
// structures, only those of the last are given.
Planned plan_submission(const PlanRequest& request, Objects& objects, const KeptRecords& read = {});

}  // namespace fp
