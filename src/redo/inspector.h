// Takes over the running of a replay's draws and dispatches, and watches them for faults.
#pragma once

#include "model/check_filter.h"
#include "model/runtime.h"
#include "redo/work.h"
#include "watch/run_checker.h"

namespace fp::redo {

class Inspector {
 public:
  // `chosen` ascends. Both must outlive this.
  Inspector(std::span<const int64_t> chosen, const Progress& progress)
      : chosen_(chosen), progress_(progress) {}

  // Its shaders have their listings.
  void run(Work& work, int64_t event);
  // The CPU could not run it, or could not know what it reads.
  void skipped(int64_t event, const std::string& why);
  // All that has touched it is over. None stands for every resource.
  void settle(ObjectId resource) { so_far_.races.settle(resource); }

  CheckedShaders result() &&;

 private:
  std::span<const int64_t> chosen_;
  const Progress& progress_;
  watch::CheckedSoFar so_far_;
  CheckedShaders result_;
  int64_t last_ = 0;
};

}  // namespace fp::redo
