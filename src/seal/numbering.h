// Numbers things by their hashes, from 1 in the order in which they are first met.
#pragma once

#include <utility>
#include <vector>

#include "base/hash.h"

namespace fp {

// A frame has millions, so this is an open table with no block of memory for each.
class Numbering {
 public:
  // With whether it is new.
  std::pair<int64_t, bool> number_of(ByteView thing);

 private:
  struct Entry {
    Hash hash;
    int64_t number = 0;
  };

  Entry& place_for(Hash hash);

  std::vector<Entry> entries_{64};
  size_t count_ = 0;
};

}  // namespace fp
