#include "redo/query_counts.h"

namespace fp::redo {

void QueryCounts::begin(Key query, std::optional<uint32_t> stream) {
  if (stream.value_or(0) < cpu::kMostStreams)
    open_[query] = {.stream = stream, .before = so_far(stream)};
}

void QueryCounts::end(Key query) {
  ended_.erase(query);
  const auto begun = open_.extract(query);
  if (!begun) return;
  const Counts now = so_far(begun.mapped().stream), before = begun.mapped().before;
  ended_[query] = {now[0] - before[0], now[1] - before[1]};
}

std::optional<QueryCounts::Counts> QueryCounts::result(Key query) const {
  const auto found = ended_.find(query);
  return found == ended_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace fp::redo
