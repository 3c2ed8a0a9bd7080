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
  // 96 bits of the hash tell things apart.
  struct Entry {
    uint64_t high = 0;
    uint32_t low = 0;
    uint32_t number = 0;
  };

  Entry& place_for(const Entry& wanted);

  std::vector<Entry> entries_{64};
  uint32_t count_ = 0;
};

}  // namespace fp
