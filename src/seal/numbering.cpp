#include "seal/numbering.h"

namespace fp {

std::pair<int64_t, bool> Numbering::number_of(ByteView thing) {
  if (count_ >= entries_.size() / 4 * 3) {
    for (const Entry& each : std::exchange(entries_, std::vector<Entry>(2 * entries_.size()))) {
      if (each.number != 0) place_for(each.hash) = each;
    }
  }
  const Hash hash = hash_bytes(thing);
  Entry& entry = place_for(hash);
  const bool is_new = entry.number == 0;
  if (is_new) entry = {hash, static_cast<int64_t>(++count_)};
  return {entry.number, is_new};
}

Numbering::Entry& Numbering::place_for(Hash hash) {
  for (size_t place = hash.low;; ++place) {
    Entry& entry = entries_[place & (entries_.size() - 1)];
    if (entry.number == 0 || entry.hash == hash) return entry;
  }
}

}  // namespace fp
