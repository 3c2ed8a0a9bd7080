#include "seal/kept_snapshots.h"

#include <algorithm>
#include <utility>

#include "format/spool_reader.h"
#include "model/stored_form.h"

namespace fp {

KeptChunks kept_chunks(const std::filesystem::path& spool, uint64_t damaged_from) {
  SpoolReader reader(spool, damaged_from);
  std::vector<uint64_t> starts;
  KeptChunks kept{0, 0, true};
  for (uint64_t index = 0; const std::optional<Chunk> chunk = reader.next(); ++index) {
    // Each snapshot starts with a Restart, and no other spool does.
    if (chunk->kind == std::to_underlying(steps::Kind::Restart)) starts.push_back(index);
    if (starts.empty()) break;
    if (chunk->kind == std::to_underlying(steps::Kind::Timed) && kept.end == index) ++kept.end;
    if (chunk->kind != std::to_underlying(steps::Kind::Snapshot)) continue;
    const uint64_t count = read_fields<steps::Snapshot>(chunk->bytes, reader.format()).kept;
    kept.first = starts[starts.size() - std::clamp<uint64_t>(count, 1, starts.size())];
    kept.end = index + 1;
  }
  if (starts.empty()) return {};
  kept.cut_short = starts.back() >= kept.end || reader.bytes_left() > 0;
  return kept;
}

}  // namespace fp
