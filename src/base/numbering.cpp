#include "base/numbering.h"

namespace fp {

std::pair<int64_t, bool> Numbering::number_of(ByteView thing) {
  if (count_ >= entries_.size() / 4 * 3) {
    for (const Entry& each : std::exchange(entries_, std::vector<Entry>(2 * entries_.size()))) {
      if (each.number != 0) place_for(each) = each;
    }
  }
  const Hash hash = hash_bytes(thing);
  const Entry next{hash.high, static_cast<uint32_t>(hash.low), count_ + 1};
  Entry& entry = place_for(next);
  const bool is_new = entry.number == 0;
  if (is_new) {
    entry = next;
    ++count_;
  }
  return {entry.number, is_new};
}

Numbering::Entry& Numbering::place_for(const Entry& wanted) {
  for (size_t place = wanted.low;; ++place) {
    Entry& entry = entries_[place & (entries_.size() - 1)];
    if (entry.number == 0 || (entry.high == wanted.high && entry.low == wanted.low)) return entry;
  }
}

}  // namespace fp
