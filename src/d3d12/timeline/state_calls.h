// Keeps the calls that only set state, so that a new list can go on where another stopped.
#pragma once

#include "d3d12/api/call.h"

namespace fp {

class StateCalls {
 public:
  // Every call of the list, in order. Its bytes must outlive this.
  void see(const api::Call& call);
  void clear() { *this = {}; }

  std::span<const ByteView> all() const { return calls_; }

 private:
  std::vector<ByteView> calls_;
  size_t views_ = 0;  // At the end of `calls_`.
};

}  // namespace fp
