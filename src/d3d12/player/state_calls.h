// The calls that give a new list the state that the program's has at a split.
#pragma once

#include <set>

#include "d3d12/interpret/action.h"

namespace fp {

class StateCalls {
 public:
  struct Call {
    uint32_t number = 0;
    ByteView encoded;  // With its Views.
  };

  // Each action of one list. Calls that were replaced long ago are dropped, or a list with many
  // splits would take quadratic time. Recent ones stay, since runtimes keep root arguments of an
  // earlier signature, and programs rely on that.
  void see(const Action& action);
  const std::vector<Call>& all() const { return calls_; }

 private:
  std::vector<Call> calls_;
  // Of the first so many, only these were in effect behind the last of them.
  size_t older_ = 0;
  std::set<uint32_t> in_effect_;
};

}  // namespace fp
