#include "inspect/counted_pairs.h"

#include <algorithm>

namespace fp {

std::optional<uint64_t> CountedPairs::changes(size_t pair) {
  while (pair >= counts_.size()) count_more();
  return counts_[pair];
}

void CountedPairs::count_more() {
  constexpr size_t kLeast = 128, kForOneThread = 512, kMost = 32768;
  const size_t first = counts_.size();
  const size_t count = std::min(std::clamp(first, kLeast, kMost), pairs_.size() - first);
  const size_t parts =
      std::clamp<size_t>(count / kForOneThread, 1, std::min(core_count(), readers_.size()));
  counts_.resize(first + count);
  threads_.for_each(parts, [&](size_t part) {
    std::optional<Reader>& reader = readers_[part];
    if (!reader) reader.emplace(a_, b_);
    for (size_t i = first + count * part / parts; i < first + count * (part + 1) / parts; ++i) {
      const auto [a, b] = pairs_[i];
      if (a && b && a->is_draw && b->is_draw)
        counts_[i] = reader->counter.changes(a->event, b->event);
    }
  });
}

}  // namespace fp
